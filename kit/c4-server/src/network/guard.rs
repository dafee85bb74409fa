//! The checks that each request passes before it is routed.
//!
//! A browser lets any site send requests to this machine, so two headers are checked. `Origin` names
//! the site whose page sent the request. `Host` names the site that the browser takes us for: with
//! DNS rebinding, another site makes its own name lead here, and its requests then need no `Origin`.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{HOST, ORIGIN, UPGRADE};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use super::public_url::{PublicUrl, host_of};

/// The name by which a program in Docker Desktop reaches this machine.
const DOCKER_HOST: &str = "host.docker.internal";

pub(super) struct Guard {
    /// The name or address that the server was told to listen on.
    pub listens_on: String,
    pub public_url: Option<PublicUrl>,
}

/// Refuses requests of other sites, and takes the public path prefix off the rest.
pub(super) async fn check(
    State(guard): State<Arc<Guard>>,
    mut request: Request,
    next: Next,
) -> Response {
    if let Err(cause) = guard.check_headers(request.headers()) {
        let advice = "Use its IP address, or start it with --public-url and this address.";
        return (StatusCode::FORBIDDEN, format!("{cause} {advice}")).into_response();
    }
    // Some proxies take the prefix off, and others leave it on.
    if let Some(prefix) = guard.public_url.as_ref().map(PublicUrl::prefix)
        && let Some(target) = request.uri().path_and_query()
        && let Some(rest) = target.as_str().strip_prefix(prefix)
    {
        let is_socket = request.headers().contains_key(UPGRADE);
        if request.uri().path() == prefix && !is_socket {
            // The page's own addresses are relative, so they need the final slash.
            return Redirect::to(&format!("{prefix}/{rest}")).into_response();
        }
        let inner =
            if request.uri().path() == prefix { format!("/{rest}") } else { rest.to_owned() };
        if let Some(uri) = inner.starts_with('/').then(|| inner.parse().ok()).flatten() {
            *request.uri_mut() = uri;
        }
    }
    next.run(request).await
}

impl Guard {
    fn check_headers(&self, headers: &HeaderMap) -> Result<(), &'static str> {
        // A browser names the origin of every WebSocket, so this is an agent. It may use any name.
        if headers.contains_key(UPGRADE) && !headers.contains_key(ORIGIN) {
            return Ok(());
        }
        let host = headers.get(HOST).and_then(site_in);
        if headers.contains_key(HOST) && !host.as_deref().is_some_and(|host| self.answers_to(host))
        {
            return Err("This server does not answer to that host name.");
        }
        let Some(origin) = headers.get(ORIGIN) else { return Ok(()) };
        let is_own_page = site_in(origin)
            .is_some_and(|site| Some(&site) == host.as_ref() || self.is_public(&site));
        if is_own_page { Ok(()) } else { Err("This server refuses pages of other sites.") }
    }

    fn is_public(&self, site: &str) -> bool {
        self.public_url.as_ref().is_some_and(|url| site_of(url.host()) == site)
    }

    fn answers_to(&self, site: &str) -> bool {
        // No other site can own an address, or these names.
        let is_address = site.parse::<IpAddr>().is_ok();
        let is_local = site == "localhost" || site.ends_with(".localhost") || site == DOCKER_HOST;
        let is_given = site == site_of(&self.listens_on) || self.is_public(site);
        is_address || is_local || is_given
    }
}

/// The site that a `Host` or `Origin` header names. The port is left out, because the original
/// viewer's page comes from one port and connects to another.
fn site_in(header: &HeaderValue) -> Option<String> {
    let uri: Uri = header.to_str().ok()?.parse().ok()?;
    host_of(&uri).map(site_of)
}

/// `host` in one spelling: in small letters, and `localhost` for every loopback address.
fn site_of(host: &str) -> String {
    let host = host.trim_matches(['[', ']']).trim_end_matches('.');
    let is_loopback = host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    if is_loopback { "localhost".to_owned() } else { host.to_lowercase() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(headers: &[(&'static str, &str)]) -> Result<(), &'static str> {
        let guard = Guard { listens_on: "0.0.0.0".to_owned(), public_url: None };
        let header =
            |&(name, value): &(&str, &str)| (name.parse().unwrap(), value.parse().unwrap());
        guard.check_headers(&headers.iter().map(header).collect())
    }

    #[test]
    fn an_open_server_answers_to_an_unknown_name_only_for_agents() {
        let (host, socket) = (("host", "lab.example:8765"), ("upgrade", "websocket"));
        assert!(check(&[("host", "192.0.2.7:8080")]).is_ok());
        assert!(check(&[host]).is_err());
        assert!(check(&[host, socket, ("origin", "http://lab.example:8765")]).is_err());
        assert!(check(&[host, socket]).is_ok());
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_fuzzed_name_of_another_site_gets_in(
            disguise in r"(localhost|127\.0\.0\.1|\[::1\]|[.@:a-z0-9%\[\]-]){0,6}",
            port in r"\.?(:[0-9]{0,6})?",
        ) {
            let site = format!("{disguise}.site.example{port}");
            assert!(check(&[("host", &site)]).is_err());
            assert!(check(&[("host", "localhost"), ("origin", &format!("http://{site}"))]).is_err());
        }
    }
}
