//! Results from logs: of one contest, of its shards, or of several runs together.

mod shards;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use shards::{Shards, contests_in, list};

use crate::digest::Digest;
use crate::log::{LogIndex, Section};
use crate::number_set::NumberSet;
use crate::scorekeeper::{Scorekeeper, belongs_to};
use crate::{Error, MOST_PLAYERS, Record, Results};

impl Results {
    /// The games of `logs`, each once, but for those that a later run of their contest has made
    /// stale. Players go by name. `warn` is told of each log with a damaged line.
    pub fn from_logs(logs: &[PathBuf], mut warn: impl FnMut(String)) -> Result<Self, Error> {
        let logs = logs.iter().map(|path| LogIndex::open(path)).collect::<Result<Vec<_>, _>>()?;
        for log in logs.iter().filter(|log| log.is_damaged()) {
            warn(format!("{}: a line is cut short, and is left out", log.path.display()));
        }
        let contests = contests_in(&logs);
        let is_unplanned =
            |section: &Section| !contests.iter().any(|it| belongs_to(section, &it.whole));
        let has_unplanned = logs.iter().flat_map(LogIndex::sections).any(is_unplanned);
        if let ([only], false) = (contests.as_slice(), has_unplanned) {
            return count_contest(only, |_| Ok(()));
        }

        let mut sum = Sum { results: Self::between_players([]), places: HashMap::new() };
        for contest in &contests {
            let mut own = count_contest(contest, |record| sum.add(record))?;
            sum.results.notices.append(&mut own.notices);
            own.not_loaded.retain(|bot| !sum.results.not_loaded.contains(bot));
            sum.results.not_loaded.append(&mut own.not_loaded);
        }
        sum.add_unplanned(&logs, is_unplanned)?;
        if !contests.is_empty() {
            sum.results.notices.push(several_runs_notice(&contests));
        }
        Ok(sum.results)
    }
}

/// Goes through a contest's schedule as far as its logs reach, and tells of each game that counts.
fn count_contest(
    contest: &Shards,
    mut tell: impl FnMut(&Record) -> Result<(), Error>,
) -> Result<Results, Error> {
    let mut scorekeeper = Scorekeeper::new(&contest.whole, contest.logs.clone());
    let mut missing_by_shard: BTreeMap<u32, u64> = BTreeMap::new();
    while let Some(stage) = scorekeeper.next_stage() {
        for (shard, games) in stage.shares(contest.count()) {
            *missing_by_shard.entry(shard).or_default() += games;
        }
        let counted = scorekeeper.count_logged(&stage, |game, counted| {
            let shard = stage.shard_of(game, contest.count());
            missing_by_shard.entry(shard).and_modify(|missing| *missing -= 1);
            tell(&counted.record)
        })?;
        if counted.len() < stage.games() {
            break;
        }
    }
    let mut results = scorekeeper.finish();
    results.notices.extend(contest.notices(&missing_by_shard));
    Ok(results)
}

fn several_runs_notice(contests: &[Shards]) -> String {
    let mut versions: BTreeMap<&str, BTreeSet<Digest>> = BTreeMap::new();
    for player in contests.iter().flat_map(|contest| &contest.whole.players) {
        versions.entry(&player.name).or_default().insert(player.identity);
    }
    versions.retain(|_, identities| identities.len() > 1);
    let notice = "These are the games of more than one run, added up by name.";
    if versions.is_empty() {
        return notice.to_owned();
    }
    let names = list(versions.into_keys().map(c4_text::clean_name));
    format!("{notice} They mix different versions of {names}; name fewer logs to avoid that.")
}

/// The games of several runs, added up by name.
struct Sum {
    results: Results,
    places: HashMap<String, usize>,
}

impl Sum {
    fn add(&mut self, record: &Record) -> Result<(), Error> {
        let players = record.names.map(|name| match self.places.get(name) {
            Some(&place) => place,
            None => *self.places.entry(name.to_owned()).or_insert(self.results.add_player(name)),
        });
        if self.places.len() > MOST_PLAYERS {
            return Err(Error::TooManyPlayers);
        }
        self.results.add(players, record.played);
        Ok(())
    }

    /// Adds the games that no plan covers: those of the server, of other programs, and of c4 0.1.0.
    fn add_unplanned(
        &mut self,
        logs: &[LogIndex],
        is_unplanned: impl Fn(&Section) -> bool,
    ) -> Result<(), Error> {
        let mut seen: FxHashMap<(u64, u64), NumberSet> = FxHashMap::default();
        for log in logs {
            let unplanned = || log.sections().filter(|section| is_unplanned(section));
            log.read(unplanned(), |record| {
                let run = record.origin.map(|origin| Digest(origin.run));
                let is_new = log.section(run).is_some_and(&is_unplanned)
                    && record.origin.is_none_or(|origin| {
                        seen.entry((origin.run, origin.seed)).or_default().insert(origin.game)
                    });
                if is_new { self.add(record) } else { Ok(()) }
            })?;
            if unplanned().any(|section| section.contest.is_some()) {
                self.results.notices.push(format!(
                    "{} has lost the line with its `run`, so all its games are counted, stale or not.",
                    c4_text::printable(&log.path.to_string_lossy())
                ));
            }
        }
        let gaps = seen.values().map(NumberSet::gaps).fold(0, u64::saturating_add);
        if gaps > 0 {
            self.results.notices.push(format!(
                "Incomplete: the ids show that {gaps} or more games are missing. \
                 A run was stopped, or a shard's log is not here."
            ));
        }
        Ok(())
    }
}
