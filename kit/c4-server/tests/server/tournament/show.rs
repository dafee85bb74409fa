//! What the room sees, and who controls that.

use std::time::Duration;

use c4_arena::{Entrant, Hosting, Player, Report, Results};
use c4_rules::{Game, Size};
use c4_server::tournament::{LiveOptions, report_page};
use serde_json::{Value, json};

use super::day::{Day, contest, knockout, options};

const FOUR: [&str; 4] = ["streaks:2", "random", "left", "right"];

/// The games that a viewer can learn of: by the standings' rows, and by the players' views.
fn games_told(day: &Day) -> [u64; 2] {
    let sum = |numbers: &[Value]| numbers.iter().map(|it| it.as_u64().unwrap()).sum::<u64>();
    let rows = day.page["standings"]["rows"].as_array().unwrap();
    let by_rows: u64 = rows.iter().map(|row| sum(&row.as_array().unwrap()[4..7])).sum();
    let games_of = |player| day.details(player)["games"].as_array().unwrap().len() as u64;
    [by_rows / 2, (0..rows.len()).map(games_of).sum::<u64>() / 2]
}

#[test]
fn only_the_presenter_is_obeyed() {
    let mut day = Day::open(contest(&FOUR, 2), options());
    for key in ["", "0123456789abcdef0123456789abcdef"] {
        assert_eq!(day.status_of(key, json!({"action": "start"})), 401);
    }
    let key = day.key.clone();
    let page = day.until(|page| page["status"].is_object());
    assert_eq!(page["status"]["phase"], "lobby");
    assert!(!page.to_string().contains(&key));
}

#[test]
fn a_featured_game_comes_a_move_at_a_time_with_the_move_that_lost_it() {
    let mut contest = contest(&["left", "right"], 2);
    contest.series.openings = false;
    contest.series.sizes = vec![Size::new(4, 4).unwrap()];
    let mut day = Day::open(contest, options());
    day.start();
    day.until(|page| page["status"]["phase"] == "finished");
    day.command(json!({"action": "pause", "is_paused": true}));
    let earlier = day.until(|page| page["status"]["is_paused"] == true)["featured"]["id"].clone();
    let games = day.details(0)["games"].clone();
    let game = games.as_array().unwrap().iter().find(|game| game["moves"] == "1414141").unwrap();
    day.command(json!({"action": "feature_game", "game": game["id"], "players": game["players"]}));
    day.until(|page| {
        page["featured"]["id"] != earlier && page["featured"]["perfect_results"] != json!([])
    });

    for ply in 1..=7 {
        assert_eq!(day.page["featured"]["ending"], Value::Null);
        day.command(json!({"action": "step_forward"}));
        let frame = &day.until(|page| page["featured"]["moves"] == "1414141"[..ply])["featured"];
        assert_eq!(frame["perfect_results"].as_array().unwrap().len(), ply + 1);
    }
    let frame = &day.page["featured"];
    assert_eq!(frame["ending"], json!({"winner": 0, "reason": "four"}));
    assert_eq!(frame["perfect_results"][6], "first");
    let mistake = &frame["mistake"];
    assert_eq!(
        [&mistake["ply"], &mistake["side"], &mistake["column"], &mistake["better"]],
        [5, 1, 3, 0]
    );
}

#[test]
fn a_held_final_shows_nowhere_even_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let with_log = || LiveOptions { log: Some(folder.path().join("cup.jsonl")), ..options() };
    let mut first_run = Day::open(knockout(&FOUR, 4), with_log());
    first_run.command(json!({"action": "hold", "is_held": true}));
    first_run.start();
    let results = first_run.results();
    let bracket = results.bracket().unwrap();
    let before_final = results.games() - bracket.rounds[1].matches[0].games;

    let is_holding =
        |page: &Value| page["status"]["hold"] == "holding" && page["featured"]["kind"] == "nothing";
    let assert_hidden = |day: &Day| {
        let the_final = &day.page["bracket"]["rounds"][1]["matches"][0];
        assert_eq!([&the_final["winner"], &day.page["bracket"]["champion"]], [&Value::Null; 2]);
        assert_eq!(the_final["games"], 0);
        assert_eq!(games_told(day), [before_final; 2]);
        let show_final = json!({"action": "feature_match", "round": 1, "index": 0});
        assert_eq!(day.status_of(&day.key, show_final), 409);
    };
    first_run.until(|page| page["featured"].is_object());
    first_run.skip_until(is_holding);
    assert_hidden(&first_run);
    drop(first_run);

    let mut day = Day::open(knockout(&FOUR, 4), with_log());
    day.results();
    day.until(is_holding);
    assert_hidden(&day);
    day.command(json!({"action": "hold", "is_held": false}));
    day.until(|page| page["featured"]["bracket_match"]["round"] == 1);
    assert_eq!(day.status_of(&day.key, json!({"action": "hold", "is_held": true})), 409);
    day.skip_until(|page| page["featured"]["kind"] == "podium");
    assert_eq!(day.page["bracket"], serde_json::to_value(bracket).unwrap());
    assert_eq!(games_told(&day), [results.games(); 2]);
}

#[test]
fn a_match_is_shown_with_only_the_score_that_the_room_has_seen() {
    let mut day = Day::open(knockout(&["streaks:4", "left", "right"], 10), options());
    day.start();
    day.results();
    day.until(|page| page["featured"].is_object());
    day.command(json!({"action": "pause", "is_paused": true}));
    // A semi-final's deciding game; the final's first two games, and its deciding one.
    let mut games_counted = Vec::new();
    while day.page["featured"]["kind"] != "podium" {
        let featured = day.page["featured"].clone();
        if let Some(round) = featured["bracket_match"]["round"].as_u64() {
            let matches = &day.page["bracket"]["rounds"][round as usize]["matches"];
            let index = featured["bracket_match"]["index"].as_u64().unwrap() as usize;
            games_counted.push(matches[index]["games"].clone());
        }
        day.skip_until(|page| page["featured"]["id"] != featured["id"]);
    }
    assert_eq!(games_counted, [0, 0, 1, 2]);
}

#[test]
fn what_a_bot_printed_reaches_no_viewer() {
    let leaky = |_: &Hosting| -> Box<dyn Player> {
        Box::new(|_: &Game| -> usize { std::panic::resume_unwind(Box::new("a line of source")) })
    };
    let mut contest = contest(&["random"], 2);
    contest.entrants.push(Entrant::custom("leaky", "1", leaky));
    let mut day = Day::open(contest, options());
    day.start();
    let results = day.results();
    day.until(|page| page["status"]["phase"] == "finished");
    assert_eq!(day.details(1)["players"]["1"]["forfeits"][0]["count"], 2);

    let report = Report::new(&results, Duration::ZERO);
    assert!(report.to_string().contains("a line of source"));
    for seen in [day.page.to_string(), day.details(1).to_string(), report_page(&report, "")] {
        assert!(!seen.contains("a line of source"));
    }
}

#[test]
fn a_bracket_with_byes_and_tie_breaks_ends_as_it_was_played() {
    let players: Vec<String> = (0..13).map(|number| format!("p{number}=random")).collect();
    let players: Vec<&str> = players.iter().map(String::as_str).collect();
    let contest = knockout(&players, 2);
    let mut day = Day::open(contest, options());
    day.start();
    let results = day.results();
    day.until(|page| page["featured"].is_object());
    day.skip_until(|page| page["featured"]["kind"] == "podium");
    assert_eq!(day.page["bracket"], serde_json::to_value(results.bracket()).unwrap());
    assert_eq!(games_told(&day), [results.games(); 2]);
}

#[test]
fn a_leagues_held_final_is_its_last_tenth() {
    let mut day = Day::open(contest(&FOUR, 10), options());
    day.command(json!({"action": "hold", "is_held": true}));
    day.start();
    assert_eq!(day.results().games(), 60);
    day.until(|page| page["status"]["hold"] == "holding" && page["standings"]["games"] == 54);
    assert_eq!(games_told(&day), [54; 2]);

    day.command(json!({"action": "hold", "is_held": false}));
    day.until(|page| page["featured"]["kind"] == "podium");
    assert_eq!(games_told(&day), [60; 2]);
}

#[test]
fn names_in_a_report_cannot_end_its_script() {
    let results = Results::between_players(["</script><b>", "<!--"]);
    let html = report_page(&Report::new(&results, Duration::ZERO), "</title>");
    let data = html.split("id=\"report\">").nth(1).unwrap().split("</script>").next().unwrap();
    assert!(!data.contains('<'));
    let data: Value = serde_json::from_str(data).unwrap();
    assert_eq!(data["parts"]["setup"]["names"], json!(["</script><b>", "<!--"]));
}
