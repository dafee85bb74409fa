//! The instructor's adjustments, the late rule, and items marked by hand.

use super::class::*;

const POLICY: &str = "\n[late]\npercent_per_day = 10\nmax_days = 3\n\n[by_hand]\nreport = 20\n";
const ROSTER: &str = "Student,ID,Section,C4 (7)\nPoints Possible,,,120\n\
                      \"King, Ada\",11,A,\n\"Li, Bo\",12,A,\n\"Ray, Cy\",13,A,\n\"Wu, Di\",14,A,\n";

fn graded_class() -> Class {
    let mut class = Class::with(&[full("dl/team_LATE_11_901_"), half("dl/raycy_13_902_")]);
    class.grade(&["dl"]);
    class.extend_rubric(POLICY);
    class.set_roster(ROSTER);
    class.refresh();
    class
}

#[test]
fn a_mark_goes_back_only_once_it_is_whole() {
    let class = graded_class();
    let grades = class.refresh();
    assert_eq!(marks(&grades), ["King, Ada 100?", "Li, Bo -", "Ray, Cy 20?", "Wu, Di -"]);
    assert!(
        grades[0].remarks().contains("give its late_days")
            && !grades[0].remarks().contains("OUTDATED")
    );
    assert!(grades[0].remarks().contains("Handed in as team"));
    assert!(class.output("index.html").contains("Not final (2)"));
    assert!(
        class.output("import.csv").lines().count() == 1 && !class.path("out/feedback.zip").exists()
    );

    let adjustments = "Student;Late days;Report;Partners;Score;Reason\n\
                       Ada King;2;15,5;Bo Li;;\nraycy;4;20;;;\n14;;;;60;oral exam after an illness\n";
    class.set_adjustments(adjustments);
    for grades in [class.refresh(), class.grade(&["dl"])] {
        assert_eq!(marks(&grades), ["King, Ada 91.5", "Li, Bo 91.5", "Ray, Cy 0", "Wu, Di 60"]);
        assert_eq!(
            (grades[1].test_score, grades[1].late_penalty, grades[1].max_score),
            (Some(100.0), 24.0, 120.0)
        );
        assert!(
            grades[3].remarks().contains("illness")
                && !class.output("feedback/Wu, Di.txt").contains("illness")
        );
    }
    assert!(
        class.output("import.csv").ends_with("12,A,91.5\n\"Ray, Cy\",13,A,0\n\"Wu, Di\",14,A,60\n")
    );
    assert!(class.output("feedback/Li, Bo.txt").contains("2 days late: -24."));
    assert_eq!(class.output("adjustments.csv"), adjustments);
}

#[test]
fn a_partner_s_own_line_wins_and_an_override_is_one_person_s() {
    let class = graded_class();
    class.set_adjustments(
        "student,partners,late_days,report,score,reason\n\
         Bo Li,Ada King & Di Wu,0,10,,\nDi Wu,,,20,,\nBo Li,,,,50,did little\n",
    );
    assert_eq!(
        marks(&class.refresh()),
        ["King, Ada 110", "Li, Bo 50", "Ray, Cy 20?", "Wu, Di 120"]
    );
}

#[test]
fn partners_need_no_roster_and_are_no_similar_pair() {
    let class = Class::with(&[full("dl/ada/"), full("dl/bo/")]);
    class.grade(&["dl"]);
    assert_eq!(class.output("similar.csv").matches("the course's solution").count(), 2);
    class.set_adjustments("student,partners\nada,bo; Cy Ray\n");
    assert_eq!(marks(&class.refresh()), ["ada 100", "bo 100", "Cy Ray 100"]);
    assert_eq!(class.output("similar.csv").lines().count(), 2);
}

#[test]
fn a_slip_is_refused_with_its_line_and_changes_nothing() {
    let class = graded_class();
    let gradebook = class.output("gradebook.csv");
    for (text, words) in [
        ("student,report\nAda Kng,5", "line 2: nobody is called `Ada Kng`"),
        ("student,reprot\nAda King,5", "the column `reprot` is not known"),
        ("student,report\n\nAda King,25", "line 3: report is `25`; give a number from 0 to 20"),
        ("student,score,reason\nAda King,-5,late", "line 2: score is `-5`"),
        ("student,score\nAda King,80", "line 2: a score needs a `reason`"),
        ("student,late_days\nAda King,1.5", "whole number"),
        (
            "student,late_days\nAda King,1\n11,2",
            "line 3: an earlier line gives King, Ada other late_days",
        ),
        ("student,report\nKing, Ada,5", "line 2 has more cells"),
        (
            "student,partners\nAda King,Bo Li\nCy Ray,Bo Li",
            "line 3: an earlier line gives Li, Bo other work",
        ),
        ("Ada King,5", "it needs a header"),
    ] {
        class.set_adjustments(text);
        let refusal = class.refusal(&[]);
        assert!(refusal.contains("adjustments.csv") && refusal.contains(words), "{refusal}");
    }
    assert_eq!(class.output("gradebook.csv"), gradebook);
}
