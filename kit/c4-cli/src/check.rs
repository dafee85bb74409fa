//! `c4 check`.

use std::io::{Write, stdout};
use std::process::ExitCode;
use std::time::Duration;

use bytesize::ByteSize;
use c4_arena::{Checkup, Entrant, Hosting, Seat};
use c4_rules::Size;

use crate::flags::{self, BotFlags, SandboxFlags};
use crate::terminal;

/// So many of a bot's files are listed by name.
const FILES_SHOWN: usize = 8;

/// Say what a bot is taken for, and whether it would survive a tournament
#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 1 if the bot does not load, or forfeits a game.

Examples:
  c4 check bot.py
  c4 check my-bot/ --move-time 200ms")]
pub struct Args {
    /// The bot: its file, its folder, or a spec such as fiar:bot.py or cmd:COMMAND
    bot: String,

    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    games: u64,

    /// The board, from 4x4 to 10x10
    #[arg(long, value_name = "WxH", default_value = "7x6")]
    size: Size,

    /// The tournament's time for each move; `none` for no limit [default: 1s, and Kaggle's own for a Kaggle bot]
    #[arg(long, value_name = "TIME", value_parser = flags::move_time)]
    move_time: Option<Duration>,

    #[command(flatten)]
    sandbox: SandboxFlags,

    #[command(flatten)]
    bots: BotFlags,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let entrant = args.bot.parse::<Entrant>()?.as_submitted();
    // An author's own machine may be unable to confine, and the rest of the check still holds.
    let can_confine = c4_sandbox::can_confine().is_ok();
    let hosting = Hosting {
        confined: args.sandbox.confines(std::slice::from_ref(&entrant), can_confine)?,
        kaggle_clock: args.move_time.is_none(),
        interrupt: terminal::interruption()?,
        ..args.bots.hosting()
    };
    let move_time = flags::limit(args.move_time.unwrap_or(flags::MOVE_TIME));
    let progress = terminal::progress(&format!("{{spinner}} Playing {} games", args.games))?;
    let checkup = c4_arena::check(&entrant, &hosting, args.size, move_time, args.games)?;
    drop(progress);

    let mut out = stdout().lock();
    let kind = entrant.description().unwrap_or("a program that speaks the bot protocol".into());
    writeln!(out, "{} is {kind}.\n", entrant.name)?;
    let openings = if entrant.needs_empty_board() { "the empty board" } else { "varied openings" };
    let rows = [
        ("Files", files(&checkup)),
        ("Start-up", format!("{:.0?} of the {:?} allowed", checkup.start_time, hosting.start_time)),
        ("Moves", move_times(&checkup)),
        ("Memory", memory(&checkup, &hosting)),
        ("Games", format!("{}; a tournament gives it {openings}", score(&checkup))),
        ("Sandbox", sandbox(&checkup, &hosting)),
    ];
    for (label, text) in rows.iter().filter(|(_, text)| !text.is_empty()) {
        writeln!(out, "  {label:<10}{}", text.replace('\n', "\n            "))?;
    }

    let mut reasons_shown = Vec::new();
    for played in checkup.forfeits() {
        let (reason, detail) = (played.ending.reason, &played.ending.detail);
        if !reasons_shown.contains(&reason) {
            reasons_shown.push(reason);
            let when = match played.game.moves().len() {
                0 => "on the empty board".to_owned(),
                _ => format!("after the moves {}", played.game),
            };
            writeln!(out, "\nA forfeit by {reason}, {when}:")?;
            writeln!(out, "    {}", c4_text::printable(detail).replace('\n', "\n    "))?;
        }
    }
    let forfeits = checkup.forfeits().count();
    if forfeits > 0 {
        writeln!(out, "\nNot ready: it forfeited {forfeits} of {} games.", args.games)?;
        return Ok(ExitCode::FAILURE);
    }
    writeln!(out, "\nReady: it forfeited no game.")?;
    Ok(ExitCode::SUCCESS)
}

fn files(checkup: &Checkup) -> String {
    let (shown, others) = checkup.files.split_at(checkup.files.len().min(FILES_SHOWN));
    match others.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

fn move_times(checkup: &Checkup) -> String {
    let mut moves = checkup.moves.clone();
    moves.sort();
    let Some(&(slowest, limit)) = moves.last() else { return String::new() };
    let (median, _) = moves[moves.len() / 2];
    let times = format!("usually {median:.1?}; the slowest of {} took {slowest:.1?}", moves.len());
    match limit {
        None => times,
        Some(limit) if slowest > limit / 2 && slowest <= limit => format!(
            "{times} of the {limit:.0?} allowed\nUnless it watches its clock, it may lose on time \
             on a slower machine."
        ),
        Some(limit) => format!("{times} of the {limit:.0?} allowed"),
    }
}

fn memory(checkup: &Checkup, hosting: &Hosting) -> String {
    match checkup.memory {
        0 => String::new(),
        used => format!("{} of the {} allowed", ByteSize(used), ByteSize(hosting.memory)),
    }
}

fn score(checkup: &Checkup) -> String {
    let count = |winner| checkup.games.iter().filter(|game| game.winning_seat() == winner).count();
    let [won, drawn, lost] = [Some(Seat::One), None, Some(Seat::Two)].map(count);
    format!("{won} won, {drawn} drawn, {lost} lost")
}

fn sandbox(checkup: &Checkup, hosting: &Hosting) -> String {
    if !hosting.confined {
        "not tried; in a tournament a bot has no network, and only its own files".to_owned()
    } else if checkup.refusals.is_empty() {
        "no refusal seen".to_owned()
    } else {
        checkup.refusals.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
    }
}
