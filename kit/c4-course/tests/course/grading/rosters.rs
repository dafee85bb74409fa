//! Rosters as platforms save them, and the files that go back.

use super::class::*;

const CANVAS: &str = "\u{feff}\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Connect Four (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,50.00,(read only)
\"King, Ada\",11,S1,ada,A,9.00,,90
\"Li, Bo\",12,S2,bo,A,8.00,45.00,80
\"Ray, Cy\",13,S3,cy,A,,,
\"Wu, Di\",14,S4,di,A,,EX,
\"=Orr, Ed\",15,S5,ed,A,,12.00,
";

fn canvas_class() -> Class {
    Class::with(&[
        full("dl/kingada_11_901_"),
        half("dl/libo_LATE_12_902_"),
        file("dl/raycy_LATE_13_903_report.pdf", ""),
        full("dl/wudi_14_904_"),
        full("dl/kingada_99_905_"),
    ])
}

#[test]
fn canvas_gets_only_our_marks_in_only_our_column() {
    let mut class = canvas_class();
    class.grade(&["dl"]);
    assert_eq!(class.listing("bots"), ["kingada (11)", "kingada (99)", "wudi"]);

    class.set_roster(CANVAS);
    let grades = class.refresh();
    assert_eq!(
        marks(&grades),
        ["King, Ada 100", "kingada 100", "Li, Bo 20?", "=Orr, Ed -", "Ray, Cy -", "Wu, Di 100"]
    );
    let import = "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section,Connect Four (71)\n\
                  \"King, Ada\",11,S1,ada,A,50\n";
    assert_eq!(class.output("import.csv"), import);
    assert!(
        remarks(&grades, "Li, Bo").contains("the platform has 45.00, where c4 would upload 10")
    );
    assert!(class.output("summary.txt").ends_with(
        "Handed in nothing:\n  =Orr, Ed\n\nMatching nobody on the roster:\n  kingada\n"
    ));
    assert!(class.output("gradebook.csv").contains(",12,late,"));

    class.set_adjustments("student,score,reason\nBo Li,20,the 45 was a slip\n15,8,oral exam\n");
    class.refresh();
    let more = "\"Li, Bo\",12,S2,bo,A,10\n\"'=Orr, Ed\",15,S5,ed,A,4\n";
    assert_eq!(class.output("import.csv"), format!("{import}{more}"));
    let feedback = class.feedback_zip();
    assert!(feedback["libo_12_902_feedback.txt"].contains("Li, Bo: 20 / 100"));
    assert!(!feedback["libo_12_902_feedback.txt"].contains("45"));
    assert_eq!(class.listing("bots"), ["King, Ada", "Wu, Di", "kingada"]);
    assert_eq!(class.listing("sources"), ["King, Ada", "Li, Bo", "Wu, Di", "kingada"]);
    assert_eq!(class.listing("feedback").len(), 6);

    // The roster is remembered, and work that comes by e-mail is matched by name.
    class.options.roster = None;
    class.write(&[full("Cy Ray/")]);
    assert!(marks(&class.grade(&["Cy Ray"])).contains(&"Ray, Cy 100".to_owned()));
    assert!(class.output("import.csv").contains("\"Ray, Cy\",13,S3,cy,A,50\n"));
    assert!(class.output("gradebook.csv").contains(",13,late,"));
    assert!(class.feedback_zip()["raycy_13_903_feedback.txt"].contains("100 / 100"));
}

#[test]
fn a_doubt_about_the_column_is_a_question() {
    let mut class = canvas_class();
    class.set_roster(CANVAS.replace("Connect Four", "Homework 3").replace("Quiz", "Homework 31"));
    assert!(
        class
            .refusal(&["dl"])
            .contains("--column which one of these gets the marks:\n  Homework 31 (70)")
    );
    for (column, is_clear) in
        [("homework 3", true), ("71", true), ("homework", false), ("Score", false)]
    {
        class.options.column = Some(column.to_owned());
        let roster = class.preview(&["dl"]).map(|preview| preview.roster.unwrap());
        assert_eq!(
            roster.is_ok_and(|roster| roster.contains("\"Homework 3 (71)\"")),
            is_clear,
            "{column}"
        );
    }
}

#[test]
fn moodle_s_worksheet_is_filled_in_any_language() {
    let english = "\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments
Participant 41,Ada O'King,ada@uni.example,Submitted for grading - 2 days 1 hour late,MARK,12.50,Yes,-,
Participant 42,Bo Li,bo@uni.example,No submission,7.00,12.50,Yes,-,\"- good,\nreally\"
";
    let german = "\
ID;Vollständiger Name;Matrikelnummer;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert (Bewertung)
Teilnehmer/in41;Ada O'King;7001;Zur Bewertung abgegeben;;12,50;Ja;-
Teilnehmer/in42;Bo Li;7002;Keine Abgabe;;12,50;Ja;-
";
    let mut class = Class::with(&[half("dl/Ada OKing_41_assignsubmission_file/")]);
    class.set_roster(english.replace("MARK", ""));
    let grades = class.grade(&["dl"]);
    let (with_ada, _) = english.split_once("Participant 42").unwrap();
    assert_eq!(class.output("import.csv"), with_ada.replace("MARK", "2.5"));
    assert_eq!(grades[0].late.as_deref(), Some("2 days 1 hour late"));
    assert_eq!(
        Vec::from_iter(class.feedback_zip().keys()),
        ["Ada O'King_41_assignsubmission_file/feedback.txt"]
    );

    class.set_roster(german);
    assert_eq!(marks(&class.refresh()), ["Ada O'King 20", "Bo Li -"]);
    assert!(class.output("import.csv").contains("abgegeben,\"2,5\",\"12,50\",Ja,-\n"));
}

#[test]
fn a_moodle_group_s_number_is_no_participant_s() {
    let mut class = Class::with(&[
        full("dl/Team A_3_assignsubmission_file/"),
        half("dl/Somebody Else_4_assignsubmission_file/"),
    ]);
    class.grade(&["dl"]);
    assert!(!class.path("out/feedback.zip").exists());
    class.set_roster(
        "Identifier,Full name,Status,Group,Grade,Maximum grade\n\
         Participant 1,Ada,Submitted,Team A,,100.00\nParticipant 2,Bo,Submitted,Team A,,100.00\n\
         Participant 3,Cy,No submission,Team B,,100.00\nParticipant 4,Di,No submission,Team B,,100.00\n",
    );
    assert_eq!(marks(&class.refresh()), ["Ada 100", "Bo 100", "Cy -", "Di -", "Somebody Else 20"]);
    let folders = ["Ada_1", "Bo_2"].map(|who| format!("{who}_assignsubmission_file/feedback.txt"));
    assert_eq!(Vec::from_iter(class.feedback_zip().into_keys()), folders);
    assert_eq!(class.listing("bots"), ["Ada"]);
}

#[test]
fn anonymous_marking_in_moodle_goes_by_number() {
    let mut class = Class::with(&[
        full("dl/Participant_8_assignsubmission_file/"),
        half("dl/Participant_9_assignsubmission_file/"),
    ]);
    class.set_roster("Identifier,Status,Grade,Maximum grade\nParticipant 9,Submitted,,100\nParticipant 8,Late,,100\n");
    assert_eq!(marks(&class.grade(&["dl"])), ["Participant 8 100", "Participant 9 20"]);
}

#[test]
fn blackboard_and_brightspace_get_their_marks() {
    let mut class = Class::with(&[half("dl/HW_aking_attempt_2027-03-01-13-05-59_")]);
    let export = "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Quiz [Total Pts: 5] |550\"\t\"C4 [Total Pts: up to 10 Score] |551\"\r\n\
                  \"King\"\t\"Ada\"\t\"aking\"\t4\t\"Needs Grading\"\r\n";
    class.set_roster(export.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!(marks(&class.grade(&["dl"])), ["Ada King 20"]);
    assert!(class.output("import.csv").ends_with("|551\nKing,Ada,aking,2\n"));

    let mut class = Class::with(&[half("dl/18-33 - Ada King - Mar 1, 2027 105 PM/")]);
    class.set_roster(
        "OrgDefinedId,Last Name,First Name,HW Points Grade <Numeric MaxPoints:50 Weight:10>,End-of-Line Indicator\n\
         #18,Li,Bo,,#\n#7001,King,Ada,,#\n",
    );
    class.grade(&["dl"]);
    assert!(class.output("import.csv").ends_with("Weight:10>,End-of-Line Indicator\n#7001,10,#\n"));
}

#[test]
fn a_plain_list_is_matched_by_name_or_id_but_never_between_namesakes() {
    let mut class = Class::with(&[
        full("dl/nunez_jose/"),
        half("dl/7002/"),
        half("dl/Cy Ray/"),
        half("dl/dwu/"),
        full("dl/Di Wu/"),
    ]);
    let list =
        "José Núñez,7001,\nBo Li,7002,\nCy Ray,7003,\nCy Ray,7004,\nDi Wu,7005,dwu@uni.example\n";
    for header in ["", "Name,Student ID,E-mail\n"] {
        class.set_roster(format!("{header}{list}"));
        let grades = class.grade(&["dl"]);
        let expected = [
            "Bo Li 20",
            "Cy Ray 20",
            "Cy Ray (7003) -",
            "Cy Ray (7004) -",
            "Di Wu -",
            "José Núñez 100",
        ];
        assert_eq!(marks(&grades), expected);
        assert!(remarks(&grades, "Di Wu").contains("could each be theirs"));
        assert!(
            class
                .output("import.csv")
                .contains(",score\nJosé Núñez,7001,,100\nBo Li,7002,,20\nCy Ray,7003,,\n")
        );
    }
    class.set_adjustments("student,submission\n7004,Cy Ray\nDi Wu,dwu\n");
    assert_eq!(marks(&class.refresh())[1..4], ["Cy Ray (7003) -", "Cy Ray (7004) 20", "Di Wu 20"]);
}

#[test]
fn moodle_groups_with_alike_names_stay_apart() {
    for (folder, expected) in [
        ("Group 1.1", ["Ada 100", "Bo -"]),
        ("Group 11", ["Ada -", "Bo 100"]),
        ("Group_11", ["Ada -", "Bo -"]),
        ("Group 1-1", ["Ada -", "Bo -"]),
    ] {
        let mut class = Class::with(&[full(&format!("dl/{folder}_7_assignsubmission_file/"))]);
        class.set_roster(
            "Identifier,Full name,Status,Group,Grade,Maximum grade\n\
             Participant 1,Ada,Submitted,Group 1.1,,100\nParticipant 2,Bo,Submitted,Group 11,,100\n",
        );
        let grades = class.grade(&["dl"]);
        assert_eq!(marks(&grades)[..2], expected, "{folder}");
        assert_eq!(class.output("gradebook.csv").contains("Matches several"), folder == "Group_11");
    }
}
