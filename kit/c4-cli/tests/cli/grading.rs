//! `c4 grade`, as far as it goes without a build.

use std::path::Path;

use snapbox::cmd::Command;

use crate::{c4, folder_with, printed};

const ROSTER: &str = "Student,ID,Section,C4 (7)\n\"King, Ada\",11,A,\n\"Li, Bo\",12,A,55\n";

fn grade(folder: &Path, arguments: &str) -> Command {
    let course = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    c4("grade --no-sandbox --course")
        .arg(course)
        .args(arguments.split_whitespace())
        .current_dir(folder)
}

/// What a command wrote to standard error, once it has ended with `status`.
#[track_caller]
fn complaint(command: Command, status: i32) -> String {
    String::from_utf8(command.assert().code(status).get_output().stderr.clone()).unwrap()
}

#[test]
fn a_dry_run_shows_the_class_and_writes_nothing() {
    let folder =
        folder_with(&[("dl/kingada_LATE_11_901_c4board-1.rs", ""), ("roster.csv", ROSTER)]);
    let dry_run = || grade(folder.path(), "dl --roster roster.csv --dry-run");
    let table = printed(dry_run());
    assert!(table.contains("King, Ada  11  late       c4board.rs."), "{table}");
    assert!(table.ends_with("with nothing here:\n  Li, Bo\n"), "{table}");
    assert!(complaint(dry_run(), 0).starts_with("Found 1 submission, read as --from canvas."));
    assert!(!folder.path().join("c4-grades").exists());
    assert!(complaint(grade(folder.path(), "dl --from kanvas"), 2).contains("canvas"));
}

#[test]
fn with_no_path_it_applies_the_adjustments() {
    let folder = folder_with(&[("King Ada/notes.txt", ""), ("roster.csv", ROSTER)]);
    assert!(complaint(grade(folder.path(), ""), 2).contains("name what to grade"));
    let first = grade(folder.path(), "--roster roster.csv").arg("King Ada");
    assert!(complaint(first, 1).contains("nothing could be graded"));

    let adjustments = "student,score,reason\nAda King,70,oral exam\n";
    std::fs::write(folder.path().join("adjustments.csv"), adjustments).unwrap();
    assert!(complaint(grade(folder.path(), ""), 0).contains("./adjustments.csv was not read"));
    std::fs::write(folder.path().join("c4-grades/adjustments.csv"), adjustments).unwrap();
    assert!(printed(grade(folder.path(), "")).contains("King, Ada     70"));
    let import = std::fs::read_to_string(folder.path().join("c4-grades/import.csv")).unwrap();
    assert_eq!(import, "Student,ID,Section,C4 (7)\n\"King, Ada\",11,A,70\n");
}

#[cfg(unix)]
#[test]
fn a_link_entry_is_cloned_without_the_instructor_s_settings() {
    let link =
        "<meta http-equiv=\"Refresh\" content=\"0; url=https://git.invalid/ada/tree/final\">";
    let folder = folder_with(&[
        ("dl/kingada_11_link.html", link),
        ("list.txt", "Ada https://git.invalid/ada"),
        ("ada/a/c4board.rs", "one"),
        ("ada/b/c4board.rs", "two"),
    ]);
    for words in
        ["init -q -b final", "add .", "-c user.name=a -c user.email=a@example.com commit -qm work"]
    {
        Command::new("git")
            .args(words.split(' '))
            .current_dir(folder.path().join("ada"))
            .assert()
            .success();
    }
    // Git reads each URL as a folder of this test's, so nothing leaves the machine. The longer
    // prefix wins, so the instructor's settings always lead to the repository.
    let top = folder.path().display();
    let settings = format!("[url \"file://{top}/ada\"]\ninsteadOf = https://git.invalid/ada\n");
    std::fs::write(folder.path().join(".gitconfig"), settings).unwrap();
    let (cloned, refused) = ("a/c4board.rs and b/c4board.rs differ", "without your credentials");
    for (path, public, expected) in
        [("dl", "none/", refused), ("dl", "", cloned), ("list.txt", "none/", cloned)]
    {
        let command = grade(folder.path(), path)
            .env("GIT_CONFIG_GLOBAL", folder.path().join(".gitconfig"))
            .env("GIT_CONFIG_COUNT", "1")
            .env("GIT_CONFIG_KEY_0", format!("url.file://{top}/{public}.insteadOf"))
            .env("GIT_CONFIG_VALUE_0", "https://git.invalid/");
        let feedback =
            String::from_utf8(command.assert().code(1).get_output().stdout.clone()).unwrap();
        assert!(feedback.contains(expected), "{feedback}");
    }
}
