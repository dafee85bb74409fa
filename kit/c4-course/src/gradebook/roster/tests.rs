//! Each kind of roster, as people and spreadsheets save it again.

use proptest::prelude::*;

use super::*;

/// Each has Ada King with an 8 and Bo Li with no mark. No cell has a comma.
const ROSTERS: [&str; 6] = [
    "Student,ID,SIS Login ID,Section,Quiz (6),Connect Four (7)\nPoints Possible,,,,5,50\n\
     Ada King,11,ada,A,1,8\nBo Li,12,bo,A,2,\n",
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed\n\
     Participant 11,Ada King,ada@uni.example,Submitted,8,50,Yes\n\
     Participant 12,Bo Li,bo@uni.example,Submitted,,50,Yes\n",
    "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Geändert\n\
     Teilnehmer/in11,Ada King,Abgegeben,8,50,Ja,-\nTeilnehmer/in12,Bo Li,Abgegeben,,50,Ja,-\n",
    "Last Name,First Name,Username,HW [Total Pts: 50 Score] |551\nKing,Ada,ada,8\nLi,Bo,bo,\n",
    "OrgDefinedId,Last Name,First Name,HW Points Grade <Numeric MaxPoints:50>,End-of-Line Indicator\n\
     #11,King,Ada,8,#\n#12,Li,Bo,,#\n",
    "Surname,Name,Email,Mark\nKing,Ada,ada@uni.example,8\nLi,Bo,bo@uni.example,\n",
];

fn parse(text: &str) -> Result<Roster, String> {
    Roster::parse(Saved { text: text.to_owned(), ..Saved::default() }, None)
}

/// All that marks depend on.
fn reading(text: &str) -> Result<String, String> {
    let roster = parse(text)?;
    let person = |(at, person): (usize, &Person)| {
        format!("{} {:?} {}", person.name, person.id, roster.present_cell(at))
    };
    let people: Vec<String> = roster.people().iter().enumerate().map(person).collect();
    Ok(format!("{:?} {:?} {people:?}", roster.platform(), roster.full_mark))
}

#[test]
fn a_roster_reads_the_same_however_it_is_saved() {
    for clean in ROSTERS {
        let expected = reading(clean).unwrap();
        assert!(
            expected.contains("[\"Ada King Some(") && expected.contains(" 8\", \"Bo Li"),
            "{expected}"
        );
        let (header, rows) = clean.split_once('\n').unwrap();
        let quoted = |line: &str| format!("\"{}\"\n", line.replace(',', "\",\""));
        for saved in [
            clean.replace(',', ";"),
            clean.replace(',', "\t"),
            clean.replace(',', " , "),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', ",,\n"),
            clean.replace('\n', "\n\n,,,\n"),
            clean.lines().map(quoted).collect(),
            clean.trim_end().to_owned(),
            format!("{BYTE_ORDER_MARK}sep=,\n{clean}"),
            format!("Marks for section 2\n\n{clean}"),
            format!("Name,CS 101\n{clean}"),
            format!("{clean}{header}\n"),
            format!("{}\n{rows}", header.to_uppercase()),
            format!("{}\n{rows}", header.to_lowercase()),
        ] {
            assert_eq!(reading(&saved).as_ref(), Ok(&expected), "{saved}");
        }
    }
}

#[test]
fn a_roster_whose_cells_have_slipped_is_refused() {
    for clean in ROSTERS {
        for (from, to, words) in
            [("Bo", "Bo,,,,,,,Jr", "more cells"), (",8", ",\"8", "opens a quote")]
        {
            let error = reading(&clean.replace(from, to)).unwrap_err();
            assert!(error.contains(words), "{clean}: {error}");
        }
    }
}

proptest! {
    #[test]
    fn fuzzed_rosters_are_refused_or_get_a_mark_in_one_row(
        clean in prop::sample::select(&ROSTERS[..]),
        edits in prop::collection::vec((0..250_usize, 0..20_usize, "[,;\t|\"\n\r# é=0-9a-c()]{0,3}"), 0..4),
    ) {
        let mut text = clean.to_owned();
        for (start, length, new) in edits {
            let [start, end] = [start, start + length].map(|at| text.floor_char_boundary(at));
            text.replace_range(start..end, &new);
        }
        if let Ok(roster) = parse(&text) {
            let file = roster.import_file(&BTreeMap::from([(0, 77_777.0)]));
            prop_assert_eq!(String::from_utf8(file).unwrap().matches("77777").count(), 1);
        }
    }
}
