//! WebSocket agents in a tournament.

use std::thread;
use std::time::Duration;

use c4_arena::{Contest, Reason, Results};
use c4_rules::Game;
use c4_server::tournament::LiveOptions;
use c4_server::{Agent, AgentError};
use serde_json::{Value, json};

use super::day::{Day, PATIENCE, contest, options};
use crate::client::Client;

fn discs(message: &Value, number: u8) -> usize {
    let rows = message["board"].as_array().unwrap().iter();
    rows.flat_map(|row| row.as_array().unwrap()).filter(|&cell| *cell == number).count()
}

fn is_own_turn(message: &Value) -> bool {
    message["type"] == "state" && message["current_turn"] == 1
}

/// Plays as the original server's agents do, and holds the tournament to that server's protocol:
/// every game starts from the empty board, and each `state` has one disc more than the last.
/// Returns how many games it was told that it won.
fn play(agent: &mut Client, games: usize) -> u64 {
    let mut wins = 0;
    for _ in 0..games {
        for ply in 0.. {
            let message = agent.next();
            let (own, other) = (discs(&message, 1), discs(&message, 2));
            assert_eq!(own + other, ply, "{message}");
            if message["type"] == "game_over" {
                wins += u64::from(message["message"] == "Player 1 Wins!");
                break;
            }
            assert_eq!(message["type"], "state");
            if is_own_turn(&message) {
                assert!(own <= other, "its discs are the 1s: {message}");
                agent.send(json!({"action": "move", "column": message["valid_actions"][0]}));
            }
        }
    }
    wins
}

fn refusal_at(day: &Day, path: &str) -> String {
    let answer = Client::new(day.address, path, json!({"client": "agent"})).next();
    answer["reason"].as_str().unwrap().to_owned()
}

fn forfeits(results: &Results, player: usize) -> Vec<(Reason, u64)> {
    let forfeits = results.forfeits(player).iter();
    let mut counts: Vec<_> =
        forfeits.map(|it| (it.example.played.ending.reason, it.count)).collect();
    // Games that end at about the same time are counted in any order.
    counts.sort();
    counts
}

#[test]
fn each_agent_plays_one_game_at_a_time_and_is_told_its_true_results() {
    let day = Day::open(Contest { jobs: 4, ..contest(&["random", "right"], 4) }, options());
    let agents = ["a", "b", "c", "d", "e"].map(|name| day.agent(name));
    day.start();
    let threads = agents.map(|mut agent| thread::spawn(move || (play(&mut agent, 6 * 4), agent)));
    let told = threads.map(|thread| thread.join().unwrap());

    let results = day.results();
    assert_eq!(results.names(), ["random", "right", "a", "b", "c", "d", "e"]);
    for (player, (wins, _)) in (2..).zip(&told) {
        assert_eq!(results.total(player).wins, *wins);
        assert_eq!(forfeits(&results, player), []);
    }
}

#[test]
fn an_agent_that_drops_forfeits_that_game_alone() {
    let mut day = Day::open(contest(&["random"], 4), options());
    let mut agent = day.agent("ada");
    day.start();
    agent.until(is_own_turn);
    drop(agent);
    day.until(|page| page["agents"][0]["is_connected"] == false);

    for (path, reason) in [("/agent/eve/word", "has started"), ("/agent/ada/guess", "is taken")] {
        assert!(refusal_at(&day, path).contains(reason), "{path}");
    }
    let mut agent = day.agent("ada");
    play(&mut agent, 3);
    assert_eq!(forfeits(&day.results(), 1), [(Reason::Crash, 1)]);
}

#[test]
fn an_agent_comes_back_before_its_dead_connection_is_noticed() {
    let day = Day::open(contest(&["random"], 4), options());
    let mut silent = day.agent("ada");
    day.start();
    silent.until(is_own_turn);
    play(&mut day.agent("ada"), 3);
    assert_eq!(forfeits(&day.results(), 1), [(Reason::Crash, 1)]);
    let closed = silent.until(|message| message["code"] == 1000);
    assert!(closed["reason"].as_str().unwrap().contains("another copy"));
}

#[test]
fn a_late_move_is_not_played_in_the_next_game() {
    let mut contest = contest(&["random"], 2);
    contest.series.move_time = Some(Duration::from_millis(500));
    let day = Day::open(contest, options());
    let mut agent = day.agent("slow");
    day.start();
    agent.until(|message| message["type"] == "game_over");

    agent.play(99);
    let refusal = agent.until(|message| message["type"] == "error");
    assert!(refusal["message"].as_str().unwrap().contains("too late"));
    assert_eq!(forfeits(&day.results(), 1), [(Reason::Timeout, 2)]);
}

#[test]
fn an_agent_that_never_answers_holds_nobody_up() {
    let mut contest = contest(&["random"], 3);
    contest.series.move_time = Some(Duration::from_millis(500));
    let day = Day::open(contest, LiveOptions { return_time: Duration::ZERO, ..options() });
    let mut agent = day.agent("mute");
    day.start();
    let closed = agent.until(|message| message["code"] == 1001);
    assert!(closed["reason"].as_str().unwrap().contains("never came"));
    assert_eq!(forfeits(&day.results(), 1), [(Reason::Timeout, 1), (Reason::Crash, 2)]);
}

#[test]
fn an_agent_needs_a_free_name_and_a_secret() {
    let day = Day::open(contest(&["random"], 2), options());
    assert_eq!(day.status_of(&day.key, json!({"action": "start"})), 409);
    for path in ["/", "/agent/ada", "/agent/ada/", "/agent/NAME/word", "/agent/ada/SECRET"] {
        assert!(refusal_at(&day, path).contains("/agent/NAME/SECRET"), "{path}");
    }
    let _ada = day.agent("ada");
    for path in ["/agent/ADA/other", "/agent/Random/word"] {
        assert!(refusal_at(&day, path).contains("is taken"), "{path}");
    }
}

#[test]
fn our_agent_stays_out_once_the_presenter_has_removed_it() {
    let mut day = Day::open(contest(&[], 2), options());
    let server = format!("ws://{}/agent/rude/hush", day.address);
    let agent =
        Agent { server, name: "a".into(), move_time: None, games: None, retry_time: PATIENCE };
    let running = thread::spawn(move || agent.run(&mut |_: &Game| 0, |_| {}));
    let page = day.until(|page| page["agents"][0]["name"] == "rude");
    assert!(!page.to_string().contains("hush"));
    day.command(json!({"action": "remove_agent", "name": "rude"}));
    assert!(matches!(running.join().unwrap(), Err(AgentError::Dismissed(_))));
    day.until(|page| page["agents"] == json!([]));
}

#[test]
fn a_stopped_run_goes_on_when_its_agent_is_back_and_charges_it_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let with_log = || LiveOptions { log: Some(folder.path().join("day.jsonl")), ..options() };
    let mut first_run = Day::open(contest(&["random"], 6), with_log());
    let mut agent = first_run.agent("ada");
    first_run.start();
    play(&mut agent, 2);
    agent.until(is_own_turn);
    first_run.until(|page| page["status"]["phase"] == "running");
    first_run.interrupt();
    assert_eq!(first_run.results().games(), 2);
    let key = first_run.key.clone();
    drop(first_run);

    let second_run = Day::open(contest(&["random"], 6), with_log());
    assert_eq!(second_run.key, key);
    let mut agent = second_run.agent("ada");
    play(&mut agent, 4);
    let results = second_run.results();
    assert_eq!((results.games(), forfeits(&results, 1)), (6, vec![]));
    drop(second_run);

    std::fs::remove_file(folder.path().join("day.jsonl")).unwrap();
    let fresh_run = Day::open(contest(&["random"], 6), with_log());
    assert_eq!(fresh_run.key, key);
    fresh_run.agent("newcomer");
}
