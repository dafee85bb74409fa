//! The page's files, and the page as a report: one file with its data inside.

use c4_arena::Report;
use serde_json::json;

use super::views::{Details, Setup, StandingsView, names_not_loaded};
use crate::assets::{self, Asset, assets};
use crate::messages;

/// The heading of a page that is given none.
pub const USUAL_TITLE: &str = "Connect Four tournament";

pub const FILES: &[Asset] = assets![
    "tournament/index.html",
    "tournament/page.css",
    "tournament/results.css",
    "tournament/stage.css",
    "tournament/app.js",
    "tournament/bracket.js",
    "tournament/elements.js",
    "tournament/featured.js",
    "tournament/game-list.js",
    "tournament/game-replay.js",
    "tournament/header.js",
    "tournament/invitation.js",
    "tournament/leaders.js",
    "tournament/lobby.js",
    "tournament/player.js",
    "tournament/presenter.js",
    "tournament/source.js",
    "tournament/stage.js",
    "tournament/standings.js",
    "tournament/state.js",
    "tournament/words.js",
];

#[derive(serde::Serialize)]
struct Embedded<'a> {
    parts: serde_json::Value,
    details: Details<'a>,
}

/// The tournament page with `report` inside it, as one HTML file that needs no other.
pub fn report_page(report: &Report, title: &str) -> String {
    let (results, standings) = (report.results(), report.standings());
    let setup = Setup {
        title,
        names: results.names(),
        not_loaded: names_not_loaded(standings),
        notices: &standings.notices,
        invitation: None,
    };
    let parts = json!({
        "setup": setup,
        "status": {"phase": "report"},
        "standings": StandingsView::new(standings),
        "bracket": standings.bracket,
    });
    let details = Details::new(results, standings, |_| true);
    // A `<` in a name could end the element that holds the data.
    let data = messages::text(&Embedded { parts, details }).replace('<', "\\u003c");
    let element = format!("<script type=\"application/json\" id=\"report\">{data}</script>\n");
    assets::self_contained(FILES).replacen("</body>", &(element + "</body>"), 1)
}
