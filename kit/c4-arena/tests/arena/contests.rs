//! Schedules and logs, with built-in players.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;
use std::time::Duration;

use c4_arena::{
    Contest, Error, Format, Hosting, Observer, Record, Referee, Report, Results, Series, entrants,
    read_log,
};
use c4_rules::Size;

struct Nobody;

impl Observer for Nobody {
    fn planned(&self, _: u64, _: u64) {}
    fn turn(&self, _: [&str; 2], _: &Referee) {}
    fn finished(&self, _: &Record) {}
    fn is_interrupted(&self) -> bool {
        false
    }
}

fn contest(players: &str, format: Format, games: u64) -> Contest {
    let entrants = entrants(&players.split(' ').map(str::to_owned).collect::<Vec<_>>()).unwrap();
    let series = Series { openings: true, ..Series::of(games) };
    Contest {
        entrants,
        format,
        series,
        hosting: Hosting::default(),
        jobs: 3,
        seed: Some(1),
        shard: (0, 1),
        sprt: None,
    }
}

/// Each game of a log, without its times.
fn games(log: &Path) -> BTreeSet<(u64, String)> {
    let mut games = BTreeSet::new();
    let take = |record: &Record| {
        assert!(games.insert((
            record.origin.unwrap().game,
            format!("{:?} {}", record.names, record.played.game)
        )));
        Ok(())
    };
    assert_eq!(read_log(log, take).unwrap(), None);
    games
}

#[test]
fn each_opening_is_played_once_from_each_side_on_every_size() {
    let (folder, mut contest) =
        (tempfile::tempdir().unwrap(), contest("left right", Format::RoundRobin, 100));
    contest.series.sizes = Size::at_least(6).collect();
    contest.run(Some(&folder.path().join("log")), &Nobody).unwrap();
    let mut openers = HashMap::<_, Vec<String>>::new();
    let take = |record: &Record| {
        openers
            .entry(record.played.game.rewound(record.played.opening))
            .or_default()
            .push(record.names[0].to_owned());
        Ok(())
    };
    read_log(&folder.path().join("log"), take).unwrap();
    assert!(openers.values().all(|names| names.len() == 2 && names[0] != names[1]));
    assert!(
        Size::at_least(6).all(|size| openers
            .keys()
            .filter(|game| game.position().size() == size)
            .count()
            == 2)
    );
}

#[test]
fn a_run_cut_at_any_byte_resumes_to_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, cut) = (folder.path().join("whole"), folder.path().join("cut"));
    for format in [Format::RoundRobin, Format::Swiss(4)] {
        let contest = contest("random random left right streaks:1", format, 4);
        _ = fs::remove_file(&whole);
        let count = contest.run(Some(&whole), &Nobody).unwrap().games();
        let bytes = fs::read(&whole).unwrap();
        for length in (0..200).chain((200..bytes.len()).step_by(97)) {
            fs::write(&cut, &bytes[..length]).unwrap();
            assert_eq!(contest.run(Some(&cut), &Nobody).unwrap().games(), count);
            assert_eq!(games(&cut), games(&whole));
        }
    }
}

#[test]
fn another_runs_log_and_other_files_are_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    contest("left right", Format::RoundRobin, 2).run(Some(&log), &Nobody).unwrap();
    let other = contest("left random", Format::RoundRobin, 2);
    assert!(matches!(other.run(Some(&log), &Nobody), Err(Error::OtherRun(_))));
    for text in ["my notes", "{\"my\": \"notes\"", "{}\n"] {
        fs::write(&log, text).unwrap();
        assert!(other.run(Some(&log), &Nobody).is_err());
        assert_eq!(fs::read_to_string(&log).unwrap(), text);
    }
}

#[test]
fn shards_add_up_to_the_whole() {
    let (folder, whole) = (
        tempfile::tempdir().unwrap(),
        contest("random left right streaks:2", Format::RoundRobin, 10),
    );
    let logs: Vec<_> = (0..4).map(|part| folder.path().join(part.to_string())).collect();
    for (log, part) in logs.iter().zip(0..3) {
        Contest { shard: (part, 3), ..whole.clone() }.run(Some(log), &Nobody).unwrap();
    }
    whole.run(Some(&logs[3]), &Nobody).unwrap();
    assert_eq!(
        logs[..3].iter().flat_map(|log| games(log)).collect::<BTreeSet<_>>(),
        games(&logs[3])
    );
    assert_eq!(Results::from_logs(&logs, drop).unwrap().games(), 60);
}

#[test]
fn a_gauntlet_and_a_swiss_pair_as_promised() {
    let gauntlet =
        contest("random left right streaks:1", Format::Gauntlet, 2).run(None, &Nobody).unwrap();
    assert_eq!([0, 1, 2, 3].map(|player| gauntlet.total(player).games()), [6, 2, 2, 2]);
    let swiss = contest(&["random"; 31].join(" "), Format::Swiss(5), 2).run(None, &Nobody).unwrap();
    assert!((0..31).all(|player| matches!(swiss.total(player).games(), 8 | 10)));
    assert!(
        (0..31)
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .filter(|&(a, b)| swiss.between(a, b).games() > 2)
            .count()
            <= 2
    );
}

#[test]
fn names_stay_text_in_every_report() {
    let results = contest("@SUM(A1)=left <script>\x1b=right", Format::RoundRobin, 2)
        .run(None, &Nobody)
        .unwrap();
    let report = Report::new(&results, Duration::ZERO);
    assert!(!report.to_string().contains('\x1b') && !report.to_html().contains("<script>"));
    assert!(String::from_utf8(report.to_csv()).unwrap().contains(",'@SUM(A1),"));
}

proptest::proptest! {
    #[test]
    fn a_fuzzed_log_is_refused_or_reported(place in 0..170_usize, cut in 0..6_usize, put in "[0-9]{0,20}|[{}\",:\\\\n-]{0,3}|.{0,3}") {
        let mut line = r#"{"format":1,"size":"7x6","first":"ada","second":"adb","moves":"4343434","winner":"first","reason":"four","opening":4,"microseconds":[10,20],"detail":"x","id":"a-1-2"}          "#.to_owned();
        line.replace_range(place..place + cut, &put);
        let log = tempfile::NamedTempFile::new().unwrap();
        fs::write(&log, line).unwrap();
        if let Ok(results) = Results::from_logs(&[log.path().to_owned()], drop) {
            assert!(results.games() <= 1 && results.ratings().iter().all(|rating| rating.elo.is_finite()));
        }
    }
}
