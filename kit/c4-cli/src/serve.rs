//! `c4 serve` and `c4 agent`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use c4_arena::{Entrant, Hosting};
use c4_rules::Size;
use c4_server::{Addresses, Agent, Config, Event, Network, Opponent, PublicUrl, Rules, Server};

use crate::contest::PLAYERS;
use crate::flags::{self, BotFlags};

/// Where a server listens.
#[derive(clap::Args)]
pub struct NetworkFlags {
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, default_value = "127.0.0.1")]
    host: String,

    /// The port for agents
    #[arg(long, default_value_t = 8765)]
    port: u16,

    /// The port for the page
    #[arg(long, value_name = "PORT", default_value_t = 8080)]
    web_port: u16,

    /// The page's address under a host name or behind a proxy, such as https://example.edu/c4/
    #[arg(long, value_name = "URL")]
    #[allow(rustdoc::bare_urls, reason = "this is the text of --help")]
    public_url: Option<PublicUrl>,
}

impl NetworkFlags {
    pub fn network(&self) -> Network {
        Network {
            host: self.host.clone(),
            port: self.port,
            web_port: self.web_port,
            public_url: self.public_url.clone(),
        }
    }
}

/// Serve rooms for WebSocket agents, and a page to watch, play and analyse
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  c4 serve\n  c4 serve --host 0.0.0.0 --log class.jsonl")]
pub struct ServeArgs {
    #[command(flatten)]
    network: NetworkFlags,

    /// The wait between two games
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = flags::duration)]
    pause: Duration,

    /// The board in rooms that set none
    #[arg(long, value_name = "WxH", default_value = "7x6")]
    size: Size,

    /// The time for each move in rooms that set none; `none` for no limit
    #[arg(long, value_name = "TIME", default_value = "none", value_parser = flags::move_time)]
    move_time: Duration,

    /// A built-in player for seat 2 in rooms that set none, such as engine:3
    #[arg(long, value_name = "PLAYER")]
    opponent: Option<Opponent>,

    /// Add each finished game to this log
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

/// Connect a player to a server
#[derive(clap::Args)]
#[command(after_help = format!("{PLAYERS}\n\nExample:\n  c4 agent strategy:bot.py --server 'ws://localhost:8765/room/ada?opponent=engine:3'"))]
pub struct AgentArgs {
    /// The player
    player: String,

    /// The server (ws:// or wss://), with the room if not the default one
    #[arg(long, value_name = "URL", env = "SERVER_URI", default_value = "ws://localhost:8765")]
    server: String,

    /// Leave after this many games [default: never]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,

    /// The time for each move, unless the room sets less; `none` for no limit
    #[arg(long, value_name = "TIME", default_value = "none", value_parser = flags::move_time)]
    move_time: Duration,

    /// Draw the board before each of the player's moves, and pass on what a bot prints
    #[arg(long)]
    show: bool,

    #[command(flatten)]
    sandbox: flags::SandboxFlags,

    #[command(flatten)]
    bots: BotFlags,
}

pub fn serve(args: ServeArgs) -> anyhow::Result<ExitCode> {
    let ServeArgs { network, pause, size, move_time, opponent, log } = args;
    let rules = Rules { size, move_time: flags::limit(move_time), opponent, ..Rules::default() };
    let server = Server::bind(Config { network: network.network(), pause, rules, log })?;
    let Addresses { page, agents, is_public, .. } = server.addresses();
    let mut out = std::io::stdout();
    let page = if is_public { &page } else { page.trim_end_matches('/') };
    writeln!(out, "Page:   {page}\nAgents: {agents}")?;
    if is_public {
        writeln!(
            out,
            "A proxy for that address is to pass both to http://{}",
            server.web_address()
        )?;
    } else if server.web_address().ip().is_unspecified() {
        writeln!(out, "On this machine: http://localhost:{}", server.web_address().port())?;
    }
    writeln!(out, "Ctrl-C stops the server.")?;
    server.run()?;
    Ok(ExitCode::SUCCESS)
}

pub fn agent(args: &AgentArgs) -> anyhow::Result<ExitCode> {
    let entrant: Entrant = args.player.parse()?;
    let confined = args.sandbox.confines(std::slice::from_ref(&entrant), false)?;
    let hosting = Hosting { echoes: args.show, confined, ..args.bots.hosting() };
    let mut player = entrant.start(&hosting)?;
    if let Some(description) = entrant.description() {
        anstream::eprintln!("{} is {description}.", entrant.name);
    }
    let is_shown = args.show || entrant.is_human();
    let agent = Agent {
        server: args.server.clone(),
        name: entrant.name,
        move_time: flags::limit(args.move_time),
        games: args.games,
        retry_time: Duration::from_secs(60),
    };
    let (mut out, mut own_seat) = (anstream::stdout(), 1);
    agent.run(player.as_mut(), |event| {
        // Nobody needs to be reading for the games to go on.
        _ = match event {
            Event::Seated(seat) => {
                own_seat = seat;
                writeln!(
                    out,
                    "{} is player {seat}. Play starts when both seats are taken.",
                    agent.name
                )
            }
            Event::Board(game) if is_shown => writeln!(out, "\n{:#}\n", game.picture()),
            Event::Board(_) => Ok(()),
            Event::GameOver(message, [one, two]) => {
                let name = &agent.name;
                writeln!(out, "{message} The score is {one} to {two}; {name} is player {own_seat}.")
            }
            Event::Trouble(text) => writeln!(std::io::stderr(), "warning: {text}"),
        };
    })?;
    Ok(ExitCode::SUCCESS)
}
