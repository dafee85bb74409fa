//! The server's guards.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use c4_server::{Config, Error, Network, PublicUrl, Server};
use serde_json::json;

use crate::client::{Client, config, start};

fn get(server: SocketAddr, path: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(server).unwrap();
    write!(stream, "GET {path} HTTP/1.1\r\nconnection: close\r\n{headers}\r\n\r\n").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn only_pages_on_the_same_host_get_in() {
    let server = start(config());
    assert!(server.ip().is_loopback());
    for (host, origin, status) in [
        ("localhost:8765", "http://localhost:8080", "200"),
        ("127.0.0.1:8765", "http://localhost:3000", "200"),
        ("localhost", "http://site.example", "403"),
        ("localhost", "http://localhost.site.example", "403"),
        ("localhost", "null", "403"),
        ("site.example", "http://site.example", "403"),
    ] {
        assert_eq!(
            &get(server, "/", &format!("host: {host}\r\norigin: {origin}"))[9..12],
            status,
            "{origin}"
        );
    }
}

#[test]
fn the_host_is_checked_without_an_origin() {
    let server = start(config());
    for (host, status) in [
        ("localhost:8080", "200"),
        ("LOCALHOST.", "200"),
        ("127.0.0.1:8765", "200"),
        ("[::1]:8765", "200"),
        ("0.0.0.0:8765", "200"),
        ("host.docker.internal:8765", "200"),
        ("site.example:8080", "403"),
        ("localhost.site.example", "403"),
        ("", "403"),
    ] {
        assert_eq!(&get(server, "/api/rooms", &format!("host: {host}"))[9..12], status, "{host}");
    }
}

#[test]
fn a_public_url_adds_its_host_and_its_prefix() {
    let public_url = Some("https://Course.example/c4".parse().unwrap());
    let server = start(Config { network: Network { public_url, ..config().network }, ..config() });
    let public = "host: course.example\r\norigin: https://course.example";
    for (path, headers, status) in [
        ("/c4/", public, "200"),
        ("/c4/api/rooms", public, "200"),
        ("/api/rooms", public, "200"),
        ("/c4", public, "303"),
        ("/c4api/rooms", public, "404"),
        ("/", "host: 127.0.0.1:8080\r\norigin: https://course.example", "200"),
        ("/", "host: localhost:8080\r\norigin: http://localhost:8080", "200"),
        ("/", "host: course.example\r\norigin: https://site.example", "403"),
        ("/", "host: site.example", "403"),
    ] {
        assert_eq!(&get(server, path, headers)[9..12], status, "{path} {headers}");
    }
    assert!(get(server, "/api/addresses", public).contains("\"wss://course.example/c4/\""));
    for bad in ["course.example", "wss://course.example", "https://course.example/room/1"] {
        assert!(bad.parse::<PublicUrl>().is_err(), "{bad}");
    }
}

#[test]
fn large_boards_fill_only_their_own_queue() {
    let server = start(config());
    let (sender, answers) = std::sync::mpsc::channel();
    for _ in 0..24 {
        let sender = sender.clone();
        std::thread::spawn(move || {
            _ = sender.send(get(server, "/api/analysis?size=10x10", "host: localhost"));
        });
    }
    drop(sender);
    assert!(answers.iter().any(|answer| &answer[9..12] == "429"));
    assert_eq!(&get(server, "/api/analysis?moves=4455", "host: localhost")[9..12], "200");
}

#[test]
fn large_messages_and_floods_end_only_their_own_connection() {
    let server = start(config());
    let mut large = Client::agent(server, "/room/a", 1);
    large.send(json!("x".repeat(17_000)));
    assert_eq!(large.next()["code"], 1009);
    let mut flood = Client::agent(server, "/room/b", 1);
    (0..1000).for_each(|_| flood.play(0));
    assert_eq!(flood.until(|message| message["type"] != "error")["code"], 1008);
    Client::agent(server, "/room/c", 1);
}

#[test]
fn a_viewer_that_never_reads_stalls_nothing() {
    let server = start(config());
    let _viewer = Client::new(server, "/", json!({"client": "frontend"}));
    let mut agent = Client::agent(server, "/?opponent=left&size=10x10", 1);
    for _ in 0..10_000 {
        agent.until(|state| state["current_turn"] == 1);
        agent.play(5);
    }
    assert_eq!(get(server, "/api/games", "host: localhost").matches("\"winner\"").count(), 20);
}

#[test]
fn a_bad_position_and_a_taken_port_are_explained() {
    let server = start(config());
    assert!(
        get(server, "/api/analysis?moves=4444444", "host: localhost").ends_with("column 4 is full")
    );
    assert!(matches!(
        Server::bind(Config {
            network: Network { web_port: server.port(), ..config().network },
            ..config()
        }),
        Err(Error::PortInUse { flag: "--web-port", .. })
    ));
}
