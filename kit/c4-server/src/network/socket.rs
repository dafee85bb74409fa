//! Opening, greeting and closing a WebSocket, with the server's limits.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket, close_code};
use axum::extract::{FromRequestParts, OptionalFromRequestParts, WebSocketUpgrade};
use axum::http::request::Parts;
use axum::response::Response;
use serde::de::DeserializeOwned;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

use crate::limits;

/// What a page is sent every [`limits::HEARTBEAT_EVERY`]. A browser hides pings from a page, so
/// without this the page could not tell a quiet connection from a dead one.
pub(crate) const HEARTBEAT: Utf8Bytes = Utf8Bytes::from_static(r#"{"type":"heartbeat"}"#);

/// The most that a close frame has room for.
const REASON_BYTES: usize = 123;

/// Why a connection ends, as the client is told.
#[derive(Debug)]
pub(crate) struct Closing {
    pub code: u16,
    pub reason: String,
}

impl Closing {
    /// Neither our pages nor `c4 agent` connect again after this.
    pub fn for_good(reason: impl Into<String>) -> Self {
        Self { code: close_code::NORMAL, reason: reason.into() }
    }

    /// The client may connect again.
    pub fn for_now(reason: &str) -> Self {
        Self { code: close_code::AWAY, reason: reason.to_owned() }
    }
}

/// Counts a connection towards [`limits::CONNECTIONS`] until its last clone is dropped.
#[derive(Clone)]
pub(super) struct ConnectionPermit {
    pub _permit: Arc<OwnedSemaphorePermit>,
}

/// A request for a WebSocket. A handler takes it as `Option<Upgrade>`.
pub(crate) struct Upgrade {
    upgrade: WebSocketUpgrade,
    permit: Option<ConnectionPermit>,
}

impl<S: Send + Sync> OptionalFromRequestParts<S> for Upgrade {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Option<Self>, Infallible> {
        let upgrade = WebSocketUpgrade::from_request_parts(parts, state).await.ok();
        Ok(upgrade.map(|upgrade| Self { upgrade, permit: parts.extensions.get().cloned() }))
    }
}

impl Upgrade {
    /// Accepts the request, and runs `serve` on the socket.
    pub fn accept<F>(self, serve: impl FnOnce(WebSocket) -> F + Send + 'static) -> Response
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let Self { upgrade, permit } = self;
        let upgrade = upgrade
            .read_buffer_size(2048)
            .max_message_size(limits::MESSAGE_BYTES)
            .max_frame_size(limits::MESSAGE_BYTES);
        upgrade.on_upgrade(move |socket| async move {
            serve(socket).await;
            drop(permit);
        })
    }
}

/// The client's first message, if it comes in time and is a `T`.
pub(crate) async fn first_message<T: DeserializeOwned>(socket: &mut WebSocket) -> Option<T> {
    let read = async {
        loop {
            if let message @ (Message::Text(_) | Message::Binary(_)) = socket.recv().await?.ok()? {
                return serde_json::from_slice(&message.into_data()).ok();
            }
        }
    };
    timeout(limits::IO_TIMEOUT, read).await.ok().flatten()
}

/// Sends `message`, and says whether the client took it in time.
pub(crate) async fn send(socket: &mut WebSocket, message: Message) -> bool {
    matches!(timeout(limits::IO_TIMEOUT, socket.send(message)).await, Ok(Ok(())))
}

/// Ends the connection, and tells the client why.
pub(crate) async fn close(mut socket: WebSocket, Closing { code, reason }: Closing) {
    let reason = reason[..reason.floor_char_boundary(REASON_BYTES)].into();
    // Reading on until the client closes too makes sure that it gets the reason.
    let close = async {
        _ = socket.send(Message::Close(Some(CloseFrame { code, reason }))).await;
        while let Some(Ok(_)) = socket.recv().await {}
    };
    _ = timeout(limits::IO_TIMEOUT, close).await;
}
