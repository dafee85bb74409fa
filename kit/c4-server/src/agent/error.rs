//! Why an agent gave up.

/// Why an agent gave up.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum AgentError {
    #[error(
        "{0:?} is not a server's address; write it like ws://localhost:8765 or wss://example.edu/c4/room/NAME"
    )]
    Address(String),
    #[error(
        "no server answers at {server} ({cause}); start one with `c4 serve`, or name another with --server"
    )]
    NoServer { server: String, cause: String },
    #[error(
        "{server} is no WebSocket: it answers {answer}; check the address, and the proxy if any"
    )]
    NoWebSocket { server: String, answer: String },
    #[error(
        "the certificate of {server} is not trusted ({cause}); to trust a private one, set SSL_CERT_FILE to the PEM file of the authority that signed it"
    )]
    Certificate { server: String, cause: String },
    #[error("the server gave no seat: {0}")]
    NoSeat(String),
    #[error("the server ended the connection: {0}")]
    Dismissed(String),
    #[error("the connection was lost ({0})")]
    Lost(String),
    #[error("the player failed after the moves {game}: {detail}")]
    Player { game: String, detail: String },
}
