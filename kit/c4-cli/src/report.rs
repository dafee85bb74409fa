//! `c4 report`.

use std::fs;
use std::io::{IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anstream::eprintln;
use anyhow::{Context, bail};
use c4_arena::{Report, Results};
use c4_engine::Limit;
use c4_server::tournament::{USUAL_TITLE, report_page};

use crate::flags::{self, WrongCall};
use crate::terminal;

/// Make standings from game logs, as text, CSV or one HTML page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  c4 report tournament-*.jsonl --html report.html")]
pub struct Args {
    /// Game logs. A game that stands in several is counted once; players go by name
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,

    /// Write the standings as CSV, to standard output if no file is named
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,

    /// Write a page with the standings, and each player's games and forfeits
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    html: Option<PathBuf>,

    /// The page's heading
    #[arg(long, value_name = "TEXT", default_value = USUAL_TITLE, requires = "html")]
    title: String,

    /// The most time for measuring accuracy against perfect play, in 7x6 games; 0 leaves it out [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = flags::time_limit)]
    review_time: Option<Duration>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let outputs = || args.csv.iter().chain(&args.html);
    if let Some(log) = outputs().find(|path| is_log(path)) {
        bail!(
            "{} is a game log; name another file for the report, or put the flag last",
            log.display()
        );
    } else if args.logs.is_empty() {
        return Err(WrongCall("name a game log, as in `c4 report games.jsonl`").into());
    }
    let results = Results::from_logs(&args.logs, |warning| eprintln!("warning: {warning}"))?;
    if results.games() == 0 {
        warn_of(results.notices());
        bail!(
            "there are no games in these logs; `c4 tournament` writes one, and so does `c4 match --log`"
        );
    }
    let review_time = args.review_time.unwrap_or(Duration::MAX);
    let report = with_accuracy(&results, review_time, &Arc::default())?;
    if let Some(path) = &args.csv {
        write(path, &report.to_csv())?;
    }
    if let Some(path) = &args.html {
        write(path, report_page(&report, &args.title).as_bytes())?;
    }
    let prints_text = !outputs().any(|path| path == Path::new("-"));
    if prints_text {
        write!(stdout(), "{report}")?;
    }
    // Text ends with the notices, but they must be seen wherever the report goes.
    if !(prints_text && stdout().is_terminal()) {
        warn_of(&report.standings().notices);
    }
    Ok(ExitCode::SUCCESS)
}

/// The report, once the games have been reviewed, `time` is over or `interrupt` is raised.
pub fn with_accuracy<'a>(
    results: &'a Results,
    time: Duration,
    interrupt: &Arc<AtomicBool>,
) -> anyhow::Result<Report<'a>> {
    let mut report = Report::new(results, Duration::ZERO);
    if !time.is_zero() {
        let bar = terminal::progress("Measuring accuracy {wide_bar} {pos}/{len} games")?;
        let limit = Limit::time(time).or_flag(Arc::clone(interrupt));
        report.measure_accuracy(&limit, |done, all| {
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        });
    }
    Ok(report)
}

fn warn_of(notices: &[String]) {
    for notice in notices {
        eprintln!("warning: {notice}");
    }
}

/// As in `--csv a.jsonl b.jsonl`, where the file's name was forgotten.
fn is_log(path: &Path) -> bool {
    let mut has_game = false;
    if path.is_file() {
        _ = c4_arena::read_log(path, |_| {
            has_game = true;
            Ok(())
        });
    }
    has_game
}

fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    if path == Path::new("-") {
        return Ok(stdout().write_all(bytes)?);
    }
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
