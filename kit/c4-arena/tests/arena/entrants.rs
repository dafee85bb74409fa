//! Who is entered, under what name, and what makes a bot another bot.
#![cfg(unix)]

use std::fs;
use std::path::Path;

use c4_arena::{Entrant, Error, Hosting, Identity, SkipReason, entries, identities};
use tempfile::TempDir;

const BOT: &str = "import helper\ndef play(board, me):\n    return helper.COLUMN\n";

fn write(folder: &Path, name: &str, text: &str) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    if text.starts_with("#!") || text.starts_with("\x7fELF") {
        c4_sandbox::make_executable(&path).unwrap();
    }
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| write(folder.path(), name, text));
    folder
}

fn identities_in(folder: &Path, hosting: &Hosting) -> Vec<(String, Identity)> {
    let entrants = entries(&[folder.display().to_string()]).unwrap().entrants;
    let identities = identities(&entrants, hosting).unwrap();
    entrants.into_iter().map(|entrant| entrant.name).zip(identities).collect()
}

const CLASS: [(&str, &str); 10] = [
    ("ann/bot.py", BOT),
    ("ann/helper.py", "COLUMN = 1"),
    ("ann/data/book.txt", "4"),
    ("bob.py", "from _tools import pick"),
    ("_tools/__init__.py", ""),
    ("_tools/pick.py", "from . import deep"),
    ("_tools/deep.py", ""),
    ("cy/bot", "#!/bin/sh\nexec \"${0%/*}/c4-play\" --bot\n"),
    ("cy/c4-play", "\x7fELF 1"),
    ("dee/c4-play", "\x7fELF 2"),
];

/// Logs store these. If one changes, raise the record's version.
#[test]
fn identities_are_pinned() {
    let built_in = ["left", "streaks:2", "engine", "engine:3"].map(|spec| spec.parse().unwrap());
    let mut all = identities(&built_in, &Hosting::default()).unwrap();
    let confined = Hosting { confined: true, ..Hosting::default() };
    all.extend(identities_in(folder_with(&CLASS).path(), &confined).iter().map(|bot| bot.1));
    let texts: Vec<_> = all.iter().map(Identity::to_string).collect();
    assert_eq!(
        texts.join(" "),
        "1f9cc00f01c27bd4 63821ccfa0a1c5e0 7eedcb6a206abdd4 d662c405ca9dc38b \
         7661b16067bed60d b36da487a8c08e6a 38c467193b15758c f2ce7f9640d0b0fc"
    );
}

#[test]
fn a_change_to_what_a_bot_may_read_changes_that_bot_alone() {
    let (folder, hosting) = (folder_with(&CLASS), Hosting::default());
    let log = r#"{"format":1,"size":"7x6"}"#;
    for (file, text, owners) in [
        ("ann/helper.py", "COLUMN = 2", &["ann"][..]),
        ("ann/data/book.txt", "5", &["ann"]),
        ("ann/new.bin", "", &["ann"]),
        ("_tools/deep.py", "MENDED = 1", &["bob"]),
        ("cy/c4-play", "\x7fELF 3", &["cy"]),
        ("dee/c4-play", "\x7fELF 4", &["dee"]),
        ("ann/__pycache__/helper.pyc", "x", &[]),
        ("ann/.git/HEAD", "x", &[]),
        ("ann/games.jsonl", "", &[]),
        ("ann/games.jsonl", log, &[]),
        ("notes.txt", "x", &[]),
    ] {
        let before = identities_in(folder.path(), &hosting);
        write(folder.path(), file, text);
        let after = identities_in(folder.path(), &hosting);
        let changed = after.iter().filter(|bot| !before.contains(bot)).map(|bot| bot.0.as_str());
        assert_eq!(changed.collect::<Vec<_>>(), owners, "{file}");
    }
}

#[test]
fn a_launched_program_and_shared_data_are_part_of_a_bot() {
    let elsewhere = folder_with(&[("engine", "\x7fELF 1"), ("data/book", "1")]);
    let launcher = format!("#!/bin/sh\n{}/engine\n", elsewhere.path().display());
    let class = folder_with(&[("ann.sh", &launcher)]);
    let hosting = Hosting { readable: vec![elsewhere.path().join("data")], ..Hosting::default() };
    for (file, text) in [("engine", "\x7fELF 2"), ("data/book", "12")] {
        let before = identities_in(class.path(), &hosting);
        write(elsewhere.path(), file, text);
        assert_ne!(before, identities_in(class.path(), &hosting), "{file}");
    }
}

#[test]
fn the_first_releases_identity_is_frozen() {
    let folder = folder_with(&[("ann/bot.py", "code")]);
    let file = format!("{}/ann/bot.py", folder.path().display());
    let python = format!(
        r#"name: "bot", spec: Program(Python {{ kind: "fiar", file: "{file}", function: "f" }}) }}code"#
    );
    for (spec, expected) in [
        ("engine:3", r#"name: "engine:3", spec: BuiltIn(Engine(Some(Level(3)))) }"#),
        ("Zoë's=streaks:1", r#"name: "Zoë's", spec: BuiltIn(Streaks(1)) }"#),
        (r#"cmd:go 'a"b'"#, r#"name: "go", spec: Program(Command(["go", "a\"b"])) }"#),
        (&format!("fiar:{file}:f"), &python),
    ] {
        let bytes = spec.parse::<Entrant>().unwrap().release_identity();
        assert_eq!(String::from_utf8(bytes).unwrap(), format!("Entrant {{ {expected}"));
    }
}

#[test]
fn each_entry_of_a_folder_is_entered_or_accounted_for() {
    let folder = folder_with(&[
        ("ann/Bot.py", BOT),
        ("ann/test_bot.py", ""),
        ("bob/mine.py", BOT),
        ("bob/helper.py", ""),
        ("cy/cy/src/main.py", BOT),
        ("cy/__MACOSX/main.py", ""),
        ("dee/a.py", ""),
        ("dee/b.py", ""),
        ("eve.tar.gz", ""),
        ("fay.zip", ""),
        ("gil/essay.pdf", ""),
        ("_hal.py", ""),
        ("run_game.py", ""),
    ]);
    let found = entries(&[folder.path().display().to_string()]).unwrap();
    let names: Vec<_> = found.entrants.iter().map(|entrant| entrant.name.as_str()).collect();
    assert_eq!(names, ["ann", "bob", "cy", "dee/a", "dee/b", "eve"]);
    let skipped = [
        ("_hal.py", SkipReason::Hidden),
        ("fay.zip", SkipReason::NotABot),
        ("gil", SkipReason::NoBotInside),
        ("run_game.py", SkipReason::Framework),
    ];
    assert_eq!(
        found.skipped.into_iter().map(|entry| (entry.path, entry.reason)).collect::<Vec<_>>(),
        skipped.map(|(name, reason)| (folder.path().join(name), reason))
    );
}

#[test]
fn a_bot_named_bot_takes_its_folders_name() {
    let folder = folder_with(&CLASS);
    for path in ["ann", "ann/bot.py", "cy", "cy/bot", "dee"] {
        let text = folder.path().join(path).display().to_string();
        let name = path.split('/').next().unwrap();
        assert_eq!(text.parse::<Entrant>().unwrap().name, name);
        let listed = entries(&[text]).unwrap().entrants;
        assert_eq!(listed.iter().map(|entrant| &entrant.name).collect::<Vec<_>>(), [name]);
    }
}

#[test]
fn tests_and_packaging_do_not_hide_a_bot() {
    let folder = folder_with(&[
        ("gus/gus.py", "code"),
        ("gus/test_gus.py", "import gus"),
        ("hal/setup.py", ""),
        ("hal/src/bot.py", "code"),
        ("hal/tests/main.py", ""),
        ("ivy/test.py", "code"),
    ]);
    let found = entries(&[folder.path().display().to_string()]).unwrap().entrants;
    let names: Vec<_> = found.iter().map(|it| (it.name.as_str(), it.release_name())).collect();
    assert_eq!(names, [("gus", "gus/gus"), ("hal", "hal"), ("ivy", "ivy")]);
    // This identity ends with the text of the file that plays.
    assert!(found.iter().all(|entrant| entrant.release_identity().ends_with(b"code")));
}

#[test]
fn a_script_that_only_runs_a_bot_does_not_hide_it() {
    let bot = "def choose(board, me): return 0 # plays";
    let adapter = "import mine\ndef play(board, me): return mine.f(board) # plays";
    for (name, script, mine) in [
        ("demo.py", "import mine\ndef person(board, me): return int(input())", bot),
        ("try_it.py", "import mine\ndef show(board): print(board)\nshow(mine.choose)", bot),
        ("main.py", "import mine, run_game\nrun_game.run_game(mine.choose)", bot),
        ("main.py", "from mine import agent # plays", "def agent(obs): return 0"),
        ("adapter.py", adapter, "def f(board): return 0"),
    ] {
        let folder = folder_with(&[(name, script), ("mine.py", mine)]);
        let entrant: Entrant = folder.path().to_str().unwrap().parse().unwrap();
        assert!(entrant.release_identity().ends_with(b"# plays"), "{script}");
    }
}

#[test]
fn a_named_folder_is_one_bot_unless_it_is_a_class() {
    let folder = folder_with(&[
        ("ann/bot.py", BOT),
        ("ann/test_bot.py", "import bot"),
        ("bob/mine.py", BOT),
        ("bob/helper.py", ""),
        ("cy/bot.py", BOT),
        ("cy/train.py", ""),
        ("class/dee.py", BOT),
        ("class/eve.py", BOT),
        ("class/helper.py", ""),
    ]);
    for (named, expected) in [
        ("ann bob", "ann bob"),
        ("ann cy", "ann cy"),
        ("cy", "bot train"),
        ("cy/bot.py cy/train.py", "bot train"),
        ("ann cy class", "ann cy dee eve helper"),
    ] {
        let paths = named.split(' ').map(|name| folder.path().join(name).display().to_string());
        let found = entries(&paths.collect::<Vec<_>>()).unwrap().entrants;
        let names: Vec<_> = found.iter().map(|entrant| entrant.name.as_str()).collect();
        assert_eq!(names.join(" "), expected);
    }
}

#[test]
fn a_student_keeps_their_folder_when_another_file_of_it_is_entered() {
    let folder = folder_with(&[
        ("ann/bot.py", BOT),
        ("ann/data.txt", "4"),
        ("ann/v1.py", BOT),
        ("bob.py", BOT),
    ]);
    let named = [folder.path().to_owned(), folder.path().join("ann/v1.py")];
    let entrants = entries(&named.map(|path| path.display().to_string())).unwrap().entrants;
    let hosting = Hosting::default();
    let alone = identities_in(folder.path(), &hosting);
    assert_eq!(identities(&entrants, &hosting).unwrap()[0], alone[0].1);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..Default::default()
    })]

    #[test]
    fn a_fuzzed_spec_is_refused_or_has_a_name_that_is_safe_to_print(
        text in "(.{0,3}=)?(engine|streaks|CMD|cmd|fiar|kaggle|strategy|left|.{0,3})(:([0-9]{1,12}|[a-z '\"\\\\]{0,6}(\\.py)?|.{0,4})){0,3}",
    ) {
        match text.parse::<Entrant>() {
            Ok(entrant) => {
                assert!(!entrant.name.is_empty() && !entrant.name.contains(char::is_control));
                assert!(entrant.release_identity().starts_with(b"Entrant"));
            }
            Err(error) => assert!(matches!(error, Error::Spec { .. }), "{error}"),
        }
    }

    /// A student's files are searched for imports before any of them is run.
    #[test]
    fn fuzzed_sources_leave_a_folder_its_bot(
        source in "((import|from|def|mine|obs|as| |[.,;:()*#\\\\\r\n]|.) ?){0,30}",
    ) {
        let folder = folder_with(&[("ann/other.py", &source), ("ann/mine.py", "")]);
        let found = entries(&[folder.path().display().to_string()]).unwrap();
        assert!(!found.entrants.is_empty() && found.skipped.is_empty());
    }
}
