//! Flags that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use c4_arena::{Entrant, Hosting};
use c4_course::Course;
use c4_engine::{MemoryError, Options, Solver};
use c4_rules::Size;

/// The time for a bot's move, unless told otherwise.
pub const MOVE_TIME: Duration = Duration::from_secs(1);

/// Which course to work on.
#[derive(clap::Args)]
pub struct CourseFlag {
    /// The course folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    course: PathBuf,
}

impl CourseFlag {
    pub fn open(&self) -> Result<Course, c4_course::Error> {
        Course::find(&self.course)
    }
}

/// How to solve.
#[derive(clap::Args)]
pub struct SolverFlags {
    /// The board, as COLUMNSxROWS, from 4x4 to 10x10
    #[arg(long, value_name = "WxH", default_value = "7x6")]
    pub size: Size,

    /// How many threads to use [default: one for each core]
    #[arg(long, alias = "jobs", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// The transposition table's size, such as 512MB or 2GB [default: it grows with the job, into half of the free memory at most]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    table_size: Option<u64>,

    /// The name that `--table-size` had in version 0.1.0. It is always refused.
    #[arg(long, hide = true, value_name = "SIZE", value_parser = |_: &str| Err::<u64, _>("the solver's flag is now --table-size"))]
    memory: Option<u64>,

    /// Search even the positions that the 7x6 opening book has
    #[arg(long)]
    no_book: bool,
}

impl SolverFlags {
    pub fn solver(&self) -> Result<Solver, MemoryError> {
        let threads = jobs(self.threads);
        let memory = self.table_size.map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
        Solver::new(self.size, Options { threads, memory, book: !self.no_book, portable: false })
    }
}

/// How to run bots.
#[derive(clap::Args)]
#[command(next_help_heading = "Running bots")]
pub struct BotFlags {
    /// The Python for bots [default: that of the active virtual environment, or of c4 itself, or on PATH]
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,

    /// The memory that each bot may use
    #[arg(long, value_name = "SIZE", default_value = "1GiB", value_parser = memory)]
    memory: u64,

    /// How long a bot may take to get ready
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    start_time: Duration,

    /// Let confined bots read this file or folder too; may be repeated
    #[arg(long, value_name = "PATH", value_parser = existing_path)]
    allow_read: Vec<PathBuf>,

    /// Let confined bots see this environment variable; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_env: Vec<String>,
}

/// Whether to confine bots.
#[derive(clap::Args)]
#[command(next_help_heading = "Running bots")]
pub struct SandboxFlags {
    /// Keep bots from the network, other programs, and all files but their own [default in `tournament`, and in `check` where the system can]
    #[arg(long, overrides_with = "no_sandbox")]
    sandbox: bool,

    /// Run bots with your own rights [default in `match` and `agent`]
    #[arg(long)]
    no_sandbox: bool,
}

impl SandboxFlags {
    /// Whether `entrants` are to be confined. It is an error if they are, and cannot be.
    pub fn confines(&self, entrants: &[Entrant], by_default: bool) -> anyhow::Result<bool> {
        let is_confined = self.sandbox || (by_default && !self.no_sandbox);
        if is_confined && entrants.iter().any(Entrant::is_program) {
            require_confinement()?;
        }
        Ok(is_confined)
    }
}

impl BotFlags {
    pub fn hosting(&self) -> Hosting {
        Hosting {
            python: self.python.clone(),
            memory: self.memory,
            start_time: self.start_time,
            readable: self.allow_read.clone(),
            variables: self.allow_env.clone(),
            ..Hosting::default()
        }
    }
}

/// Flags that make no sense together. The exit status is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(pub &'static str);

/// Refuses to go on where other people's code cannot be confined.
pub fn require_confinement() -> anyhow::Result<()> {
    c4_sandbox::can_confine().map_err(|reason| {
        anyhow::anyhow!("{reason}. To run the code with your own rights, add --no-sandbox")
    })
}

/// What [`time_limit`] or [`move_time`] has read, with `none` as `None`.
pub fn limit(time: Duration) -> Option<Duration> {
    Some(time).filter(|&time| time != Duration::MAX)
}

/// One for each core, unless a number was asked for.
pub fn jobs(asked: Option<u16>) -> usize {
    asked.map_or(Options::default().threads, usize::from)
}

fn existing_path(text: &str) -> Result<PathBuf, std::io::Error> {
    std::fs::metadata(text).map(|_| text.into())
}

/// An amount of memory, in bytes. A bare number is megabytes.
fn memory(text: &str) -> Result<u64, String> {
    let bytes = text.parse().map(|megabytes: u64| megabytes.saturating_mul(1 << 20));
    match bytes.or_else(|_| text.parse::<ByteSize>().map(|size| size.as_u64())) {
        Ok(bytes) if bytes >= 1_000_000 => Ok(bytes),
        _ => Err("give at least 1MB, such as 512MB or 2GB".to_owned()),
    }
}

/// A length of time of up to a day. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(text).ok());
    time.filter(|time| time.as_secs() <= 24 * 3600)
        .ok_or_else(|| "give a time of up to a day, such as 50ms, 1s or 2min".to_owned())
}

/// A length of time, or `none`, which is the longest.
pub fn time_limit(text: &str) -> Result<Duration, String> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(Duration::MAX);
    }
    duration(text).map_err(|advice| advice + ", or `none`")
}

/// A [`time_limit`] above 0, since no move takes no time.
pub fn move_time(text: &str) -> Result<Duration, String> {
    match time_limit(text)? {
        Duration::ZERO => Err("for no limit, write --move-time none".to_owned()),
        time => Ok(time),
    }
}

#[cfg(test)]
mod tests {
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest::proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn fuzzed_times_and_sizes_are_refused_or_within_their_limits(
            text in "(-?[0-9]{0,21}(\\.[0-9]{0,21}|e-?[0-9]{1,3})? ?(ns|ms|s|min|h|d|y|MB|GiB|EB|inf|NaN|none|.?)){1,2}",
        ) {
            if let Ok(time) = move_time(&text) {
                assert_eq!(limit(time).is_none(), text.eq_ignore_ascii_case("none"));
                assert!(limit(time).is_none_or(|it| !it.is_zero() && it.as_secs() <= 24 * 3600));
            }
            assert!(memory(&text).ok().is_none_or(|bytes| bytes >= 1_000_000));
        }

        #[test]
        fn a_fuzzed_time_is_read_back_the_same(milliseconds in 0..=86_400_000_u64) {
            let time = Duration::from_millis(milliseconds);
            assert_eq!(duration(&format!("{milliseconds}ms")), Ok(time));
            assert_eq!(duration(&time.as_secs_f64().to_string()), Ok(time));
        }
    }
}
