//! The address at which browsers reach the server, if that is a name or a reverse proxy.

use std::fmt;
use std::str::FromStr;

use axum::http::Uri;

/// The first parts of the server's own paths. A prefix that began with one would be ambiguous.
const OWN_FOLDERS: [&str; 4] = ["agent", "api", "room", "static"];

/// An address such as `https://example.edu/c4/`. It displays with a `/` at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicUrl {
    is_secure: bool,
    host: String,
    port: Option<u16>,
    /// Empty, or a path with no `/` at its end.
    prefix: String,
}

impl PublicUrl {
    pub(super) fn host(&self) -> &str {
        &self.host
    }

    pub(super) fn prefix(&self) -> &str {
        &self.prefix
    }

    /// The same address for agents, with `ws` or `wss`.
    pub(super) fn for_agents(&self) -> String {
        // A proxy may redirect a prefix that has no final slash, and an agent follows no redirect.
        let path = if self.prefix.is_empty() { String::new() } else { format!("{}/", self.prefix) };
        // `c4 agent` takes a `ws` address with no port to mean port 8765.
        match (self.is_secure, self.port) {
            (true, None) => format!("wss://{}{path}", self.host),
            (true, Some(port)) => format!("wss://{}:{port}{path}", self.host),
            (false, port) => format!("ws://{}:{}{path}", self.host, port.unwrap_or(80)),
        }
    }
}

/// The host of `uri`, unless anything but a port stands beside it. `Uri` itself passes over that, as
/// in `[::1].site.example` or `example.edu:80800`.
pub(super) fn host_of(uri: &Uri) -> Option<&str> {
    let host = uri.host()?;
    let rest = uri.authority()?.as_str().strip_prefix(host)?;
    let is_port = rest.strip_prefix(':').is_some_and(|port| port.parse::<u16>().is_ok());
    (rest.is_empty() || is_port).then_some(host)
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.is_secure { "https" } else { "http" };
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        write!(f, "{scheme}://{}{port}{}/", self.host, self.prefix)
    }
}

impl FromStr for PublicUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let advice =
            "give the page's address as a browser shows it, such as https://example.edu/c4/";
        let uri: Uri = text.trim().parse().or(Err(advice))?;
        let is_secure = match uri.scheme_str() {
            Some("https") => true,
            Some("http") => false,
            _ => return Err(advice.to_owned()),
        };
        let host = host_of(&uri).filter(|host| !host.is_empty() && uri.query().is_none());
        let host = host.ok_or(advice)?.to_lowercase();
        let prefix = uri.path().trim_end_matches('/').to_owned();
        if let Some(folder) = prefix.split('/').nth(1).filter(|first| OWN_FOLDERS.contains(first)) {
            return Err(format!(
                "the server uses /{folder} itself; choose another path, such as /c4/"
            ));
        }
        Ok(Self { is_secure, host, port: uri.port_u16(), prefix })
    }
}
