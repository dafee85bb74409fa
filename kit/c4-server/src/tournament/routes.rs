//! What each request to a live tournament gets. Both ports answer alike.

use std::sync::Arc;

use axum::extract::ws::WebSocket;
use axum::extract::{Query, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use tokio::sync::Mutex;

use super::agents::{self, Roster};
use super::feed::Feed;
use super::page;
use super::state::{Command, LiveState};
use super::views::Details;
use crate::assets;
use crate::messages::{self, Hello};
use crate::network::relay::{KeepAlive, relay};
use crate::network::socket::{self, Closing, Upgrade};

/// What the requests and the tournament's own threads share.
pub struct Shared {
    pub state: Mutex<LiveState>,
    pub roster: Arc<Roster>,
    pub feed: Feed,
    pub presenter_key: String,
}

pub fn router(shared: Arc<Shared>) -> Router {
    Router::new()
        .route("/api/player", get(player))
        .route("/api/command", post(command))
        .fallback(socket_or_file)
        .with_state(shared)
}

#[derive(Deserialize)]
struct PlayerQuery {
    index: usize,
}

async fn player(State(shared): State<Arc<Shared>>, Query(query): Query<PlayerQuery>) -> Response {
    let mut state = shared.state.lock().await;
    let Some(playback) = state.playback() else {
        return (StatusCode::NOT_FOUND, "The tournament has not started yet.").into_response();
    };
    let is_wanted = |player| player == query.index;
    let details = Details::new(playback.ledger.shown(), &playback.standings, is_wanted);
    let headers = [(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")];
    (headers, messages::text(&details)).into_response()
}

#[derive(Deserialize)]
struct SignedCommand {
    #[serde(default)]
    key: String,
    command: Command,
}

async fn command(State(shared): State<Arc<Shared>>, Json(signed): Json<SignedCommand>) -> Response {
    if signed.key != shared.presenter_key {
        let advice = "This is not the presenter's link. The terminal that runs c4 shows it.";
        return (StatusCode::UNAUTHORIZED, advice).into_response();
    }
    match shared.state.lock().await.obey(signed.command) {
        Ok(()) => StatusCode::NO_CONTENT.into_response(),
        Err(declined) => (StatusCode::CONFLICT, declined.to_string()).into_response(),
    }
}

async fn socket_or_file(
    State(shared): State<Arc<Shared>>,
    uri: Uri,
    upgrade: Option<Upgrade>,
) -> Response {
    let Some(upgrade) = upgrade else {
        let not_found = (StatusCode::NOT_FOUND, "Nothing is here. The page is at /");
        return assets::serve(page::FILES, uri.path()).unwrap_or_else(|| not_found.into_response());
    };
    upgrade.accept(async move |socket| serve_socket(socket, &shared, uri.path()).await)
}

async fn serve_socket(mut socket: WebSocket, shared: &Shared, path: &str) {
    let hello: Option<Hello> = socket::first_message(&mut socket).await;
    match &hello {
        Some(hello @ Hello::Agent { .. }) => {
            let roster = Arc::clone(&shared.roster);
            agents::serve(socket, KeepAlive::for_client(hello), path, roster).await;
        }
        Some(hello @ Hello::Watcher) => {
            relay(socket, shared.feed.viewer(), KeepAlive::for_client(hello)).await;
        }
        _ => {
            let advice =
                r#"a tournament is on: send {"client":"agent"} to enter, or open the page"#;
            socket::close(socket, Closing::for_good(advice)).await;
        }
    }
}
