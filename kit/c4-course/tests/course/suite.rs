//! Proof of the grading suite: right solutions pass, and wrong ones are told what is wrong.

use std::collections::{BTreeMap, BTreeSet};

use crate::student::{Student, read_toml, rubric, solution};

#[derive(serde::Deserialize)]
struct Mistake {
    kind: u32,
    name: String,
    find: String,
    put: String,
    fails: String,
    says: String,
}

#[test]
fn other_styles_pass_every_test_in_the_rubric() {
    assert_eq!(rubric().values().sum::<u32>(), 100);
    let student = Student::new();
    for name in ["plain", "bitboard"] {
        student.write(&solution(name));
        let (passed, log) = student.cargo("test");
        assert!(passed, "{name}: {log}");
        let ran =
            log.lines().filter_map(|line| line.strip_prefix("test ")?.strip_suffix(" ... ok"));
        assert_eq!(ran.collect::<BTreeSet<_>>(), rubric().keys().map(String::as_str).collect());
    }
}

#[test]
fn each_mistake_fails_the_test_that_names_it() {
    let file: BTreeMap<String, Vec<Mistake>> =
        read_toml("tests/instructor/solutions/mistakes.toml");
    let mistakes = &file["mistake"];
    assert_eq!(
        mistakes.iter().map(|mistake| mistake.kind).collect::<BTreeSet<_>>(),
        (1..=15).collect()
    );
    let student = Student::new();
    for Mistake { name, find, put, fails, says, .. } in mistakes {
        let mut wrong = solution("plain");
        assert_eq!(
            wrong.values().map(|body| body.matches(find).count()).sum::<usize>(),
            1,
            "{name}"
        );
        wrong.values_mut().for_each(|body| *body = body.replace(find, put));
        student.write(&wrong);
        let (passed, log) =
            student.cargo(&format!("test --config profile.dev.opt-level=0 -- --exact {fails}"));
        let advice = log.lines().find(|line| line.starts_with("likely mistake:"));
        assert!(!passed && advice.is_some_and(|advice| advice.contains(says)), "{name}: {log}");
    }
}
