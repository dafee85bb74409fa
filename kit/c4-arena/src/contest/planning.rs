//! Making a run's plan, in keeping with what its log already holds.

use std::time::SystemTime;

use super::old_run;
use super::settings::{Contest, Format, Seeding};
use crate::digest::Digest;
use crate::log::LogIndex;
use crate::plan::{BotLimits, OldRun, Plan, PlannedPlayer, VERSION};
use crate::scorekeeper::belongs_to;
use crate::{Entrant, Error, Hosting, Identity};

/// The plan for `contest`, whose entrants have these `identities` and these load `problems`.
/// It is an error if `log` belongs to another contest.
pub(super) fn plan(
    contest: &Contest,
    identities: &[Identity],
    problems: &[Option<String>],
    log: Option<&LogIndex>,
) -> Result<Plan, Error> {
    let earlier = log.and_then(|log| log.plans.last());
    let logged_seed = log.and_then(|log| log.sections().next()).map(|section| section.seed);
    let seed = (contest.seed.or(earlier.map(|plan| plan.seed)).or(logged_seed))
        .unwrap_or_else(|| rand::random::<u32>().into());

    let players = planned_players(contest, identities, problems, earlier);
    let continues = match (earlier, log) {
        (Some(earlier), _) => still_continued(earlier, &players),
        (None, Some(log)) => old_run::recognise(contest, problems, log)?,
        (None, None) => None,
    };
    let mut plan = Plan {
        version: VERSION,
        contest: earlier.map_or_else(|| contest.id(seed), |earlier| earlier.contest),
        // Later than the earlier plan, even if the clock has been put back.
        started: now().max(earlier.map_or(0, |earlier| earlier.started.saturating_add(1))),
        seed,
        conditions: contest.conditions(),
        rounds: contest.rounds(players.iter().filter(|player| player.has_loaded).count()),
        shard: contest.shard,
        sprt: contest.sprt,
        players,
        seeds: Vec::new(),
        continues,
        limits: contest.entrants.iter().any(Entrant::is_program).then(|| limits(&contest.hosting)),
        arguments: contest.argument_digests(),
        paths: contest.argument_paths(),
    };
    if let Format::Knockout { seeding } = &contest.format {
        plan.seeds = seeds(&plan, seeding);
    }
    if let Some(log) = log
        && let Some(difference) = difference(&plan, log)
    {
        return Err(Error::OtherRun { path: log.path.clone(), difference });
    }
    Ok(plan)
}

fn limits(hosting: &Hosting) -> BotLimits {
    let is_set = |name: &&String| std::env::var_os(name).is_some();
    BotLimits {
        memory: hosting.memory,
        start_microseconds: hosting.start_time.as_micros() as u64,
        confined: hosting.confined,
        variables: hosting.variables.iter().filter(is_set).cloned().collect(),
    }
}

fn planned_players(
    contest: &Contest,
    identities: &[Identity],
    problems: &[Option<String>],
    earlier: Option<&Plan>,
) -> Vec<PlannedPlayer> {
    let earlier_players = earlier.map_or(&[][..], |plan| &plan.players);
    let entrants = contest.entrants.iter().zip(identities).zip(problems);
    let players = entrants.map(|((entrant, &identity), problem)| {
        let identity = PlannedPlayer::identity_of(&entrant.name, identity);
        let loaded_earlier =
            earlier_players.iter().any(|it| it.identity == identity && it.has_loaded);
        PlannedPlayer {
            name: entrant.name.clone(),
            identity,
            has_loaded: problem.is_none() || loaded_earlier,
            is_program: entrant.is_program(),
            problem: problem.clone(),
        }
    });
    players.collect()
}

/// The old run that `earlier` continued, without the players that have changed since.
fn still_continued(earlier: &Plan, players: &[PlannedPlayer]) -> Option<OldRun> {
    let mut old = earlier.continues.clone()?;
    old.unchanged.retain(|_, name| {
        let now = players.iter().find(|player| player.name == *name);
        let then = earlier.player_named(name);
        now.zip(then).is_some_and(|(now, then)| now.identity == then.identity)
    });
    Some(old)
}

/// The players that are paired, from the top seed down.
fn seeds(plan: &Plan, seeding: &Seeding) -> Vec<usize> {
    let mut seeds = plan.field();
    seeds.sort_by_cached_key(|&player| {
        let name = &plan.players[player].name;
        let rank = match seeding {
            Seeding::Lot => 0,
            Seeding::Order => player,
            Seeding::Ranking(ranks) => ranks.get(name).copied().unwrap_or(usize::MAX),
        };
        let lot = Digest::of(&(plan.seed, name));
        (rank, lot)
    });
    seeds
}

/// Why `log` cannot be that of `plan`, if it cannot.
fn difference(plan: &Plan, log: &LogIndex) -> Option<&'static str> {
    if let Some(earlier) = log.plans.last() {
        let (now, then) = (&plan.conditions, &earlier.conditions);
        let has_same_arguments = plan.arguments == earlier.arguments;
        let is_known = |player: &&PlannedPlayer| earlier.player_named(&player.name).is_some();
        let has_a_pair_in_common = plan.players.iter().filter(is_known).count() >= 2;
        let differences = [
            (!has_same_arguments && !has_a_pair_in_common, "it has other players"),
            (now.format != then.format, "it has another format or seeding"),
            (now.games != then.games, "it has another number of games"),
            (now.sizes != then.sizes, "it has other board sizes"),
            (now.openings != then.openings, "it has other openings"),
            (now != then, "it has another move time"),
            (plan.seed != earlier.seed, "it has another seed"),
        ];
        if let Some((_, difference)) = differences.into_iter().find(|&(differs, _)| differs) {
            return Some(difference);
        }
    }
    let has_other_games = log.sections().any(|section| !belongs_to(section, plan));
    has_other_games.then_some("its games have other settings, players or versions of them")
}

/// In milliseconds since 1970.
fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}
