//! Random input for each thing that a client can send. The paths of a tournament's agents and the
//! `Host` and `Origin` headers are fuzzed beside their parsers.

use std::cell::RefCell;

use c4_server::PublicUrl;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::string::string_regex;
use proptest::test_runner::{Config, RngSeed, TestRunner, contextualize_config};
use serde_json::{Value, json};

use crate::client::{Client, config, request, start};
use crate::tournament::day::{Day, knockout, options};

/// Calls `check` on texts that match `pattern`: the same ones each time, unless `PROPTEST_RNG_SEED`
/// is set.
fn for_texts(pattern: &str, check: impl FnMut(&str)) {
    let seeded = Config { rng_seed: RngSeed::Fixed(4), ..Config::default() };
    let check = RefCell::new(check);
    let outcome = TestRunner::new(contextualize_config(seeded)).run(
        &string_regex(pattern).unwrap(),
        |text| {
            check.borrow_mut()(&text);
            Ok(())
        },
    );
    outcome.unwrap();
}

fn encoded(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

fn is_refusal(message: &Value) -> bool {
    message["code"] == 1000 && message["reason"] != ""
}

#[test]
fn each_fuzzed_move_gets_one_error() {
    let server = start(config());
    let seated = |room| {
        let mut agent = Client::agent(server, &format!("/room/{room}?opponent=left"), 1);
        agent.next();
        agent
    };
    let (mut agent, mut sent) = (seated(0), 0);
    let moves = r#"\{"action":"move","column":(-?[0-9]{2,25}|[0-9]e[1-9]{1,3}|".{0,50}"|[\[{\]}]{0,200}|null)\}|.{0,40}"#;
    for_texts(moves, |text| {
        sent += 1;
        // A new room before the rate limit would close this connection.
        if sent % 150 == 0 {
            agent = seated(sent);
        }
        agent.0.send(text.into()).unwrap();
        assert_eq!(agent.next()["type"], "error");
    });
}

#[test]
fn a_fuzzed_greeting_is_answered_or_refused() {
    let server = start(config());
    let greetings = r#"\{"client":"(agent|frontend|watcher|person|.{0,3})"(,"(agent_name|secret|tab)":("(\\u[0d][08]0[0a]|.){0,90}"|[0-9]{1,30}|\[\]|null)){0,2}\}|.{0,20}"#;
    for_texts(greetings, |text| {
        let answer = Client::new(server, "/", text).next();
        assert!(answer["type"].is_string() || is_refusal(&answer), "{answer}");
    });
}

#[test]
fn a_fuzzed_room_gives_a_seat_or_a_reason() {
    let server = start(config());
    let setting = "size=[0-9]{1,2}[xX][0-9]{1,2}|move[_-]time=[0-9.]{1,22}(ns|ms|s|h|y)?|opener=[0-3]\
                   |opponent=(engine|streaks|left|none|%[0-9a-f]{2})(:[0-9]{0,2})?|[a-z%=+]{0,6}";
    let paths = format!("/room/(%[0-9a-f]{{2}}|[a-z./%]){{0,70}}\\?(({setting})&){{0,3}}");
    for_texts(&paths, |path| {
        let answer = Client::new(server, path, json!({"client": "agent"})).next();
        assert!(answer["type"] == "setup" || is_refusal(&answer), "{answer}");
        let (status, _) = request(server, &format!("GET {path}"), "");
        assert!([303, 404].contains(&status), "{status}");
    });
}

#[test]
fn a_fuzzed_paste_is_refused_or_loads_again_as_itself() {
    let server = start(config());
    let load =
        |text: &str| request(server, &format!("GET /api/position?moves={}", encoded(text)), "");
    let pastes = r#"([1-7]{1,6}|[ ,;"\t]|-?[0-9]{1,3}|.){0,8}|((-|[RBY]{1,3})/){6}(-|[RB])"#;
    for_texts(pastes, |text| match load(text) {
        (200, game) => {
            let game: Value = serde_json::from_str(&game).unwrap();
            let (_, again) = load(game["moves"].as_str().unwrap());
            let again: Value = serde_json::from_str(&again).unwrap();
            assert_eq!((&again["moves"], &again["left_out"]), (&game["moves"], &json!("")));
        }
        (status, cause) => assert!(status == 400 && !cause.is_empty(), "{status}"),
    });
}

#[test]
fn no_fuzzed_command_breaks_a_knockout() {
    let mut day =
        Day::open(knockout(&["random", "left", "right", "streaks:1", "x=left"], 2), options());
    day.start();
    let results = day.results();
    let number = "([0-3]|-1|[0-9]{19,20})";
    let command = format!(
        r#"\{{"action":"(start|remove_agent|hold|pause|step_forward|step_back|skip|pace|feature_game|feature_match|.)","name":"left","is_held":(true|false),"is_paused":(true|false),"pace":"fast","featured":{number},"game":{number},"players":\[[0-4],{number}\],"round":{number},"index":{number}\}}"#
    );
    for_texts(&command, |command| {
        let body = format!(r#"{{"key":"{}","command":{command}}}"#, day.key);
        let (status, _) = request(day.address, "POST /api/command", &body);
        assert!([204, 400, 409, 422].contains(&status), "{status}");
    });
    day.command(json!({"action": "hold", "is_held": false}));
    day.until(|page| page["featured"].is_object());
    day.skip_until(|page| page["featured"]["kind"] == "podium");
    assert_eq!(day.page["bracket"], json!(results.bracket()));
}

#[test]
fn a_fuzzed_public_url_is_refused_or_reads_back_the_same() {
    for_texts("(https?|.{0,3})://[a-zA-Z.@:\\[\\]0-9]{0,12}(/[a-z/?#%.]{0,8})?", |text| {
        if let Ok(url) = text.parse::<PublicUrl>() {
            assert_eq!(url.to_string().parse(), Ok(url));
        }
    });
}
