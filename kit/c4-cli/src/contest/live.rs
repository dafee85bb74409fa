//! `c4 tournament --serve`: its flags, and what the presenter's terminal says.

use std::io::{Write, stdin, stdout};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anstream::eprintln;
use c4_arena::{Contest, Entrant, LogFile, Report};
use c4_server::tournament::{LiveOptions, LiveTournament, Resumption, USUAL_TITLE};

use crate::flags;
use crate::serve::NetworkFlags;

#[derive(clap::Args)]
#[command(next_help_heading = "Tournament day")]
#[command(group = clap::ArgGroup::new("for_serve").multiple(true).requires("serve").args([
    "host", "port", "web_port", "public_url", "title", "return_time",
]))]
pub struct LiveFlags {
    /// Show the tournament live on a page, and let WebSocket agents enter before the start
    #[arg(long, conflicts_with = "shard")]
    serve: bool,

    #[command(flatten)]
    network: NetworkFlags,

    /// The page's heading
    #[arg(long, value_name = "TEXT", default_value = USUAL_TITLE)]
    title: String,

    /// How long the games of an agent that has dropped wait for it
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = flags::duration)]
    return_time: Duration,
}

impl LiveFlags {
    /// With `--serve`, opens the page, waits for the start, and adds the agents to `contest`.
    pub fn start(
        &self,
        contest: &mut Contest,
        log: LogFile,
    ) -> anyhow::Result<Option<LiveTournament>> {
        if !self.serve {
            return Ok(None);
        }
        // Before a class has entered, not after.
        contest.check_log(log)?;
        let options = LiveOptions {
            network: self.network.network(),
            title: self.title.clone(),
            log: match log {
                LogFile::None => None,
                LogFile::Usual => Some(contest.usual_log()),
                LogFile::At(path) => Some(path.to_owned()),
            },
            return_time: self.return_time,
        };
        let mut live = LiveTournament::open(options, contest, |news| eprintln!("{news}"))?;
        announce(&live)?;

        // A person who plays needs the keyboard.
        let has_keyboard = !contest.entrants.iter().any(Entrant::is_human);
        let enter_presses = has_keyboard.then(enter_presses);
        let is_pressed = || enter_presses.as_ref().is_some_and(|it| it.try_recv().is_ok());
        if !live.wait_for_start(contest, is_pressed) {
            anyhow::bail!("stopped before the start; no game was played");
        }
        Ok(Some(live))
    }
}

fn announce(live: &LiveTournament) -> std::io::Result<()> {
    let addresses = live.addresses();
    let mut out = stdout();
    writeln!(out, "Page:      {}", addresses.page)?;
    writeln!(out, "Agents:    {}/agent/NAME/SECRET", addresses.agents.trim_end_matches('/'))?;
    writeln!(out, "Presenter: {}", live.presenter_link())?;

    eprintln!("\nThe presenter's link has the controls, so keep it to yourself.");
    if addresses.is_local {
        eprintln!("Only this machine can connect; --host 0.0.0.0 lets the class in.");
    }
    match live.resumption() {
        Resumption::None => {}
        Resumption::UnderWay { agents: 0 } => return Ok(()),
        Resumption::UnderWay { agents } => {
            eprintln!("Resuming as soon as all the agents are back: there were {agents}.");
        }
        Resumption::Finished => eprintln!(
            "This tournament is over, and can only be shown again. For a new one, name a new --log."
        ),
    }
    eprintln!("To start, press Enter here, or the button on the presenter's page.\n");
    Ok(())
}

/// A message for each press of Enter.
fn enter_presses() -> mpsc::Receiver<()> {
    let (sender, presses) = mpsc::sync_channel(0);
    thread::spawn(move || stdin().lines().map_while(Result::ok).try_for_each(|_| sender.send(())));
    presses
}

/// Waits until the room has seen the results, so that the terminal cannot give them away.
pub fn finish(live: &LiveTournament, report: &Report) {
    live.finish(report);
    live.wait_until_seen(|| {
        eprintln!("The bots have finished. The standings follow once the room has seen them, or at Ctrl-C.");
    });
}
