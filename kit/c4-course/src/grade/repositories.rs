//! Submissions as git repositories.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use c4_sandbox::{Limits, Process, Reading, Scratch};

use super::archive::read_tree;
use crate::course::{Files, data_lines, fields};

const CLONE_TIME: Duration = Duration::from_secs(120);

pub(super) fn is_url(word: &str) -> bool {
    word.contains("://")
        || word.starts_with("git@")
        || word.starts_with('/') && Path::new(word).is_dir()
        || word.ends_with(".git")
}

/// The name and the URL of each repository. A line has one URL, and any other words name it.
pub(super) fn read_list(list: &str) -> Result<Vec<(String, String)>, String> {
    let mut found = Vec::new();
    for (line, number) in data_lines(list) {
        match fields(line).partition::<Vec<_>, _>(|word| is_url(word)) {
            (urls, words) if urls.len() == 1 => found.push((words.join(" "), urls[0].to_owned())),
            // An empty row, or a title above the list.
            (urls, words) if urls.is_empty() && (words.is_empty() || found.is_empty()) => {}
            _ => {
                return Err(format!(
                    "line {number} must have one git URL, with a name beside it if you like"
                ));
            }
        }
    }
    if found.is_empty() {
        return Err("this is no folder, no zip, and no list of git URLs in UTF-8".to_owned());
    }
    // Forks all have one name, so those go by their owner too.
    let mut counts = HashMap::<String, usize>::new();
    found.iter().for_each(|(_, url)| *counts.entry(tail(url, 1)).or_default() += 1);
    for (name, url) in found.iter_mut().filter(|(name, _)| name.is_empty()) {
        *name = tail(url, counts[&tail(url, 1)].min(2));
    }
    Ok(found)
}

/// The last `parts` of a URL as one word.
fn tail(url: &str, parts: usize) -> String {
    let url = url.trim_end_matches('/').trim_end_matches(".git");
    let all: Vec<&str> = url.split(['/', ':']).collect();
    all[all.len().saturating_sub(parts)..].join("-")
}

pub(super) fn clone(url: &str) -> io::Result<Files> {
    let folder = Scratch::new()?;
    let mut git = Command::new("git");
    git.args(["clone", "--quiet", "--depth=1", "--", url]).arg(folder.path());
    git.env("GIT_TERMINAL_PROMPT", "0").env("GIT_ALLOW_PROTOCOL", "file:git:http:https:ssh");
    let mut process = Process::start(git, &Limits::default())
        .map_err(|error| io::Error::other(format!("cannot run git: {error}")))?;
    match process.read_line(Instant::now() + CLONE_TIME) {
        Reading::Ended(exit) if exit.status.success() => read_tree(folder.path()),
        _ => Err(io::Error::other(format!(
            "the repository could not be cloned within {CLONE_TIME:?}: {}",
            process.take_log()
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_reads_the_same_however_it_is_saved() {
        let clean = read_list("Ada Byron git@h:a/c4.git\nfile:///bo/c4\n").unwrap();
        assert_eq!(clean.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["Ada Byron", "bo-c4"]);
        for saved in [
            "\u{feff}Section 2\r\nname;url\r\n\"Ada Byron\";git@h:a/c4.git\r\n;\r\n;file:///bo/c4",
            "Ada\u{a0}Byron|git@h:a/c4.git\r# late\r\r\tfile:///bo/c4 \r",
        ] {
            assert_eq!(read_list(saved).unwrap(), clean, "{saved:?}");
        }
        assert!(read_list("file:///a\nAda\n").unwrap_err().contains("line 2"));
    }
}
