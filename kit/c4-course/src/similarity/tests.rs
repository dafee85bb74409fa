//! Copies are found through their disguises, and independent work is never listed.
//!
//! `cargo test -p c4-course similarity -- --nocapture` prints the evidence for each disguise.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use super::{Fingerprint, Match, Other, find_matches};
use crate::course::Files;
use crate::student::{BOARD_FILE, Solution, Student, course_root, solution};

/// The handout's board file, and that of each solution by its name.
fn originals() -> (String, BTreeMap<String, String>) {
    let student = Student::new();
    let read = || fs::read_to_string(student.folder.path().join(BOARD_FILE)).unwrap();
    let blank = read();
    let mut solutions: BTreeMap<String, Solution> =
        toml::from_str(include_str!("independent.toml")).unwrap();
    solutions.extend(["plain", "bitboard"].map(|name| (name.to_owned(), solution(name))));
    let mut sources = BTreeMap::new();
    for (name, solution) in solutions {
        student.write(&solution);
        sources.insert(name, read());
    }
    sources.insert("course".into(), fs::read_to_string(course_root().join(BOARD_FILE)).unwrap());
    (blank, sources)
}

fn files(board: &str) -> Files {
    Files::from([(BOARD_FILE.into(), board.into())])
}

/// The matches in a class whose bots all play the same moves, or all play different ones.
fn matches(blank: &str, class: &[&str], is_play_same: bool) -> Vec<Match> {
    let fingerprint = |(index, source): (usize, &&str)| {
        let choices = if is_play_same { "0".to_owned() } else { (index % 10).to_string() };
        Fingerprint::new(&files(source), Some(&choices))
    };
    let class: Vec<Fingerprint> = class.iter().enumerate().map(fingerprint).collect();
    find_matches(&class.iter().collect::<Vec<_>>(), &files(blank), None)
}

fn replace_words(source: &str, replace: impl Fn(&str) -> String) -> String {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let letters: Vec<char> = source.chars().collect();
    let pieces = letters.chunk_by(|&one, &next| is_letter(one) == is_letter(next));
    pieces.map(|piece| replace(&String::from_iter(piece))).collect()
}

/// Renames all that the student declared with `let`, `for`, `fn`, `const` or `static`.
fn renamed(source: &str, blank: &str) -> String {
    let words = |text: &'_ str| -> Vec<String> {
        let code = text.lines().map(|line| line.split("//").next().unwrap());
        let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
        words.filter(|word| !word.is_empty() && *word != "mut").map(str::to_owned).collect()
    };
    let (own, given) = (words(source), words(blank));
    let declarations = own.windows(2).filter(|pair| {
        ["let", "for", "fn", "const", "static"].contains(&&*pair[0]) && !given.contains(&pair[1])
    });
    let mut names: BTreeSet<&str> = declarations.map(|pair| &*pair[1]).collect();
    names.retain(|name| !["Some", "count", "sum", "first"].contains(name));
    replace_words(source, |word| word.repeat(if names.contains(word) { 2 } else { 1 }))
}

fn reformatted(source: &str) -> String {
    let source = source.replace("\\\n", "");
    let code: Vec<&str> = source.lines().map(|line| line.split("//").next().unwrap()).collect();
    code.join(" ").replace('{', "\n{ // my own idea\n").replace(';', " ;\r\n")
}

fn reweighted(source: &str) -> String {
    replace_words(source, |word| match word.parse::<u32>() {
        Ok(number) if number > 9 => (number + 7).to_string(),
        _ => word.to_owned(),
    })
}

fn padded(source: &str) -> String {
    let filler =
        "let mut n = seed; while n > 1 { n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 }; }";
    format!("{source}\nfn unused(seed: u64) {{ {} }}", filler.repeat(30))
}

/// Adds a line that does nothing at the start of each loop.
fn interleaved(source: &str) -> String {
    let with_filler = |line: &str| match line.trim_start().starts_with("for ") {
        true if line.ends_with('{') => format!("{line}\nlet _spare = 0;\n"),
        _ => format!("{line}\n"),
    };
    source.lines().map(with_filler).collect()
}

#[test]
fn independent_solutions_are_not_listed_even_if_they_play_alike() {
    let (blank, sources) = originals();
    let mut class: Vec<&str> = sources.values().map(String::as_str).collect();
    class.extend([&*blank, &*blank]);
    let found = matches(&blank, &class, true);
    let names: Vec<&String> = sources.keys().collect();
    let evidence = |pair: &Match| format!("{} and {:?}: {pair}", names[pair.first], pair.second);
    assert_eq!(found.iter().map(evidence).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn disguised_copies_are_listed() {
    let (blank, sources) = originals();
    for (name, source) in &sources {
        let thorough = padded(&reformatted(&reweighted(&renamed(source, &blank))));
        for (disguise, copy, is_play_same) in [
            ("renamed", renamed(source, &blank), true),
            ("reformatted", reformatted(source), true),
            ("padded", padded(source), true),
            ("interleaved", interleaved(source), true),
            ("reweighted", reweighted(source), false),
            ("all but interleaved", thorough, false),
        ] {
            let found = matches(&blank, &[source, &copy], is_play_same);
            assert_eq!(found.len(), 1, "{name}, {disguise}");
            println!("{name}, {disguise}: {}", found[0]);
        }
    }
}

#[test]
fn copies_of_the_solution_are_listed_with_it_and_show_where() {
    let (blank, sources) = originals();
    let copy = format!("\n\n\n{}", renamed(&sources["course"], &blank));
    let [course, copy, plain] = [&sources["course"], &copy, &sources["plain"]]
        .map(|source| Fingerprint::new(&files(source), None));
    let stored = serde_json::from_str(&serde_json::to_string(&copy).unwrap()).unwrap();

    let class = [&plain, &stored, &course, &plain, &plain];
    let found = find_matches(&class, &files(&blank), Some(&course));
    let pairs: Vec<_> = found.iter().map(|pair| (pair.first, pair.second)).collect();
    let (solution, student) = (Other::Solution, Other::Student);
    assert_eq!(pairs, [(1, solution), (2, solution), (0, student(3)), (0, student(4))]);
    let passages = &found[0].passages;
    assert!(passages.len() >= 4, "{passages:?}");
    assert!(passages.iter().all(|(own, its)| *own.lines.start() == its.lines.start() + 3));
}

#[test]
fn no_nesting_or_length_is_too_much_to_compare() {
    let deep = format!("fn f() {{ {} {} }}", "(".repeat(200_000), ")".repeat(200_000));
    let unbalanced = "fn f() {\n".repeat(20_000);
    let long = format!("fn f() {{ {} }}", "a.b(1) + c[2] * d; ".repeat(50_000));
    assert!(matches("", &[&deep, &long, &unbalanced], true).is_empty());
}
