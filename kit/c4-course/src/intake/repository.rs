//! Work that is in a git repository.

use std::process::Command;
use std::time::{Duration, Instant};

use c4_sandbox::{Limits, Process, Reading, Scratch};

use super::node::Unreadable;

const CLONE_TIME: Duration = Duration::from_secs(120);

/// Where to clone from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Repository {
    pub url: String,
    branch: Option<String>,
    /// Whether a student chose it. They could name one that only the instructor can read.
    is_linked: bool,
}

/// A clone of a repository's latest commit.
pub(super) struct Checkout {
    pub folder: Scratch,
    /// The start of the commit's hash.
    pub commit: String,
    /// When it was made, in this machine's time zone, as `2027-03-01 13:05`.
    pub committed: String,
}

impl Repository {
    /// Takes a URL for cloning, or the address of a branch's page on GitHub or GitLab.
    pub fn new(url: &str) -> Self {
        let url = url.trim_end_matches('/');
        let (url, branch) = match url.split_once("/tree/").filter(|_| url.starts_with("http")) {
            Some((url, branch)) => (url.trim_end_matches("/-"), Some(branch.to_owned())),
            None => (url, None),
        };
        Self { url: url.to_owned(), branch, is_linked: false }
    }

    /// The repositories that a student's link or text entry points to. Only `https` addresses that
    /// look like repositories count, so that no student can name a folder on this machine.
    pub fn linked_from(html: &str) -> Vec<Self> {
        let is_end =
            |character: char| character.is_whitespace() || "\"'<>()&?#".contains(character);
        let mut found = Vec::new();
        for (start, _) in html.match_indices("https://") {
            let url = html[start..].split(is_end).next().unwrap_or_default();
            let url = url.trim_end_matches(['.', ',', ';', '/']);
            let [_, _, host, _, ..] = url.split('/').collect::<Vec<_>>()[..] else { continue };
            let host = host.trim_start_matches("www.");
            let is_git_host =
                ["git", "codeberg.", "bitbucket."].iter().any(|name| host.starts_with(name));
            if is_git_host || url.ends_with(".git") {
                found.push(Self { is_linked: true, ..Self::new(url) });
            }
        }
        found.sort();
        found.dedup();
        found
    }

    /// Its address, without any password, for showing.
    pub fn address(&self) -> String {
        let url = match self.url.split_once("://") {
            Some((scheme, rest)) if scheme.starts_with("http") => {
                format!("{scheme}://{}", rest.split_once('@').map_or(rest, |(_, place)| place))
            }
            _ => self.url.clone(),
        };
        self.branch.iter().fold(url, |url, branch| format!("{url}, branch {branch}"))
    }

    pub fn check_out(&self) -> Result<Checkout, Unreadable> {
        let folder = Scratch::new().map_err(Unreadable::Machine)?;
        let empty_home = Scratch::new().map_err(Unreadable::Machine)?;
        let mut clone = Command::new("git");
        if self.is_linked {
            // Git finds credentials through its helpers, its settings, and `.netrc` in the home folder.
            clone.args(["-c", "credential.helper=", "-c", "http.extraHeader="]);
            clone.env("GIT_ASKPASS", "").env_remove("GIT_CONFIG_GLOBAL").env_remove("NETRC");
            clone.env("HOME", empty_home.path()).env("XDG_CONFIG_HOME", empty_home.path());
        }
        clone.args(["clone", "--quiet", "--depth=1"]);
        clone.args(self.branch.iter().map(|branch| format!("--branch={branch}")));
        clone.args(["--", &self.url]).arg(folder.path());
        clone.env("GIT_TERMINAL_PROMPT", "0").env("GIT_ALLOW_PROTOCOL", "file:git:http:https:ssh");
        self.run(clone)?;

        let mut log = Command::new("git");
        log.args(["log", "-1", "--no-show-signature", "--format=%h %cd"]);
        log.arg("--date=format-local:%Y-%m-%d %H:%M").current_dir(folder.path());
        let line = self.run(log)?;
        let (commit, committed) = line.split_once(' ').unwrap_or_default();
        Ok(Checkout { folder, commit: commit.to_owned(), committed: committed.to_owned() })
    }

    /// The last line that `git` prints, once it has succeeded.
    fn run(&self, git: Command) -> Result<String, Unreadable> {
        let failed = |cause: &str| {
            let how = match self.is_linked {
                true => {
                    " without your credentials (if it is theirs, grade it from a list of git URLs)"
                }
                false => "",
            };
            Unreadable::Submission(format!("{} could not be cloned{how}: {cause}", self.address()))
        };
        let mut process = Process::start(git, &Limits::default())
            .map_err(|error| failed(&format!("git does not run ({error}); install it")))?;
        let (deadline, mut last_line) = (Instant::now() + CLONE_TIME, String::new());
        loop {
            match process.read_line(deadline) {
                Reading::Line(line) => last_line = line,
                Reading::Ended(exit) if exit.status.success() => return Ok(last_line),
                Reading::Ended(_) => return Err(failed(process.take_log().trim())),
                Reading::Late => return Err(failed("it took more than 2 minutes")),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_links_to_repositories_are_followed() {
        let links =
            |html| Vec::from_iter(Repository::linked_from(html).iter().map(Repository::address));
        let entry = "<a href=\"https://git.example/a/c4\">https://git.example/a/c4/</a>.";
        assert_eq!(links(entry), ["https://git.example/a/c4"]);
        assert_eq!(
            links(
                "url=https://me:secret@code.example/a.git\" https://gitlab.example/b/c4/-/tree/v2"
            ),
            ["https://gitlab.example/b/c4, branch v2", "https://code.example/a.git"]
        );
        assert!(links("file:///course.git /course.git https://videos.example/a/b").is_empty());
    }
}
