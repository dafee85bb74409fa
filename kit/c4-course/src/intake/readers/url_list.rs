//! A list of git URLs: one on each line, with a name beside it or not, or a table with a header.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::course::{fields, is_gap};
use crate::intake::repository::Repository;
use crate::intake::student::{Layout, Student};
use crate::intake::submission::Submission;
use crate::table::{self, Row, Table};

/// Titles of columns, best first. GitHub Classroom's own export is among them.
const URL_TITLES: [&str; 10] = [
    "studentrepositoryurl",
    "repositoryurl",
    "repourl",
    "giturl",
    "githuburl",
    "cloneurl",
    "url",
    "repository",
    "repo",
    "link",
];
const NAME_TITLES: [&str; 9] = [
    "name",
    "student",
    "studentname",
    "fullname",
    "rosteridentifier",
    "githubusername",
    "username",
    "email",
    "id",
];

/// One student's line.
struct Line {
    /// Empty if the line gives none.
    name: String,
    /// Empty if the student has no repository.
    url: String,
    /// Every word but the URL, which is what format 1 took for the name.
    other_words: String,
}

pub(in crate::intake) fn is_url(word: &str) -> bool {
    word.contains("://")
        || word.starts_with("git@")
        || word.starts_with('/') && Path::new(word).is_dir()
        || word.ends_with(".git")
}

pub(in crate::intake) fn read(text: &str) -> Result<Vec<Submission>, String> {
    let is_header = |row: &Row, _: &[Row]| {
        row.column(&URL_TITLES).is_some()
            && !row.filled().flat_map(str::split_whitespace).any(is_url)
    };
    let mut lines = match Table::find(text, is_header)? {
        Some(table) => lines_of_table(&table)?,
        None => lines_of_list(&table::rows_without_header(text))?,
    };
    if lines.iter().all(|line| line.url.is_empty()) {
        return Err("this is no folder, no zip, and no list of git URLs".to_owned());
    }
    let mut seen = HashSet::new();
    lines.retain(|line| seen.insert((line.name.clone(), line.url.clone())));

    // Forks all have one name, so those go by their owner too.
    let mut forks = HashMap::<String, usize>::new();
    for line in &lines {
        *forks.entry(tail(&line.url, 1)).or_default() += 1;
    }
    let submission = |line: Line| {
        let own_name = tail(&line.url, forks[&tail(&line.url, 1)].min(2));
        let name = if line.name.is_empty() { own_name } else { line.name };
        let mut submission = Submission::new(Student::new(Layout::Git, &name, None));
        submission.former_names.push(line.other_words);
        submission.repository = (!line.url.is_empty()).then(|| Repository::new(&line.url));
        submission
    };
    Ok(lines.into_iter().map(submission).collect())
}

fn lines_of_table(table: &Table) -> Result<Vec<Line>, String> {
    let header = &table.header;
    let cell = |row: &Row, titles: &[&str]| {
        header.column(titles).map_or("", |column| row.cell(column)).to_owned()
    };
    // Under a title that is not known, a column that repeats a cell holds no names.
    let mut variety = variety(&table.rows);
    let most = variety.iter().copied().max().unwrap_or(0);
    variety.iter_mut().filter(|count| **count < most).for_each(|count| *count = 0);
    let mut lines = Vec::new();
    for row in &table.rows {
        let url = cell(row, &URL_TITLES);
        let two_names =
            format!("{} {}", cell(row, &["firstname"]), cell(row, &["lastname", "surname"]));
        let titled = NAME_TITLES.iter().map(|title| cell(row, &[title]));
        let mut names = [two_names.trim().to_owned()].into_iter().chain(titled);
        let name = match names.find(|name| !name.is_empty()) {
            Some(name) => name,
            None if header.column(&NAME_TITLES).is_some() => String::new(),
            None => likeliest_name(row, &variety),
        };
        if !url.is_empty() && !is_url(&url) {
            return Err(format!("line {} has `{url}` where a git URL belongs", row.line));
        }
        lines.push(Line { name, url, other_words: other_words(row) });
    }
    Ok(lines)
}

fn lines_of_list(rows: &[Row]) -> Result<Vec<Line>, String> {
    let (variety, mut lines) = (variety(rows), Vec::new());
    for row in rows.iter().filter(|row| !row.cell(0).starts_with('#')) {
        let urls: Vec<&str> = words(row).filter(|word| is_url(word)).collect();
        let url = match urls[..] {
            [url] => url,
            // A title above the list.
            [] if lines.is_empty() => continue,
            _ => {
                let line = row.line;
                return Err(format!(
                    "line {line} must have one git URL, with a name beside it if you like"
                ));
            }
        };
        let name = if row.filled().any(|cell| cell == url) {
            likeliest_name(row, &variety)
        } else {
            // Only spaces set the name apart, so a comma is part of it.
            let line = row.cells.join(",");
            let (before, after) = line.split_once(url).unwrap_or_default();
            let sides = [before, after].map(|side| side.trim_matches(is_gap));
            sides.into_iter().find(|side| !side.is_empty()).unwrap_or_default().to_owned()
        };
        lines.push(Line { name, url: url.to_owned(), other_words: other_words(row) });
    }
    Ok(lines)
}

/// For each column, how many different cells it has in the rows with a URL. Sections repeat, and
/// names do not.
fn variety(rows: &[Row]) -> Vec<usize> {
    let mut columns = Vec::<HashSet<&str>>::new();
    for row in rows.iter().filter(|row| words(row).any(is_url)) {
        columns.resize_with(columns.len().max(row.cells.len()), HashSet::new);
        for (cells, cell) in columns.iter_mut().zip(&row.cells) {
            cells.insert(cell.trim());
        }
    }
    columns.iter().map(HashSet::len).collect()
}

/// A cell that reads as a name, or else any that is no URL: the first in a column of most `variety`.
fn likeliest_name(row: &Row, variety: &[usize]) -> String {
    let is_name = |cell: &str| {
        !cell.contains(|character: char| character.is_ascii_digit() || character == '@')
    };
    let cells = variety.iter().enumerate().map(|(column, count)| (row.cell(column), count));
    let cells = cells.filter(|&(cell, &count)| count > 0 && !cell.is_empty() && !is_url(cell));
    let best = cells.rev().max_by_key(|&(cell, count)| (is_name(cell), count));
    best.map_or("", |(cell, _)| cell).to_owned()
}

fn words(row: &Row) -> impl Iterator<Item = &str> {
    row.filled().flat_map(fields)
}

fn other_words(row: &Row) -> String {
    words(row).filter(|word| !is_url(word)).collect::<Vec<_>>().join(" ")
}

/// The last `parts` of a URL as one word.
fn tail(url: &str, parts: usize) -> String {
    let url = Repository::new(url).url;
    let all: Vec<&str> = url.trim_end_matches(".git").split(['/', ':']).collect();
    all[all.len().saturating_sub(parts)..].join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(list: &str) -> Vec<String> {
        read(list).unwrap().into_iter().map(|submission| submission.name).collect()
    }

    #[test]
    fn a_list_reads_the_same_however_it_is_saved() {
        for saved in [
            "Ada Byron file:///a/c4.git\nfile:///bo/c4\n",
            "\u{feff}Section 2\r\nname;url\r\n\"Ada Byron\";file:///a/c4.git\r\n;\r\n;file:///bo/c4",
            "Ada Byron|file:///a/c4.git\r# late\r\r\tfile:///bo/c4 \r",
        ] {
            assert_eq!(names(saved), ["Ada Byron", "bo-c4"], "{saved:?}");
        }
        assert!(read("file:///a\nAda\n").unwrap_err().contains("line 2"));
    }

    #[test]
    fn an_extra_column_does_not_join_the_name() {
        for saved in [
            "Ada Byron,file:///a,Monday\n",
            "17,Ada Byron,ada@uni.example,file:///a\n",
            "Ada Byron file:///a Monday\n",
            "Group,Student,Repo URL,Notes\nMonday,Ada Byron,file:///a,see file:///b\n",
            "Last name;First name;Repository\nByron;Ada;file:///a\n",
        ] {
            assert_eq!(names(saved), ["Ada Byron"], "{saved:?}");
        }
        assert_eq!(names("Byron, Ada file:///a\n"), ["Byron, Ada"]);
        assert_eq!(names("Monday,Ada,file:///a\nMonday,Bo,file:///b\n"), ["Ada", "Bo"]);
        assert_eq!(names("section,url\nMonday,file:///a\nMonday,file:///b\n"), ["a", "b"]);
    }

    proptest::proptest! {
        #[test]
        fn fuzzed_lists_are_refused_or_give_urls_that_they_hold(
            text in "(name|url|Ada|é|file:///[ab]|git@|\\.git|/tree/|[,;|\t \"#\r]|\n|\n){0,30}",
        ) {
            for submission in read(&text).unwrap_or_default() {
                let url = submission.repository.map(|repository| repository.url).unwrap_or_default();
                assert!(text.replace('"', "").contains(&url.replace('"', "")), "{url}");
                assert!(!submission.name.is_empty() && !submission.name.contains(['/', '\n']));
            }
        }
    }
}
