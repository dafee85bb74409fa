//! Where a contest keeps its games when no log is named.

use std::fs;
use std::path::{Path, PathBuf};

use super::settings::{Contest, Format};
use crate::digest::Digest;
use crate::log::LogIndex;
use crate::plan::Plan;

impl Contest {
    /// A log in the current folder, whose name depends on the settings and the arguments alone.
    ///
    /// Until that exists, it is the log of a command that this one continues. So `bots/*.py`
    /// keeps its log when a bot joins or withdraws.
    pub fn usual_log(&self) -> PathBuf {
        let own = self.log_of(self.id(self.seed.unwrap_or_default()));
        if own.exists() {
            return own;
        }
        let names = fs::read_dir(".").into_iter().flatten().flatten().map(|it| it.file_name());
        let could_be_usual = |path: &PathBuf| {
            let name = path.to_string_lossy();
            (name.starts_with("tournament-") || name.starts_with("knockout-"))
                && name.ends_with(".jsonl")
                && path.is_file()
        };
        let with_plan = |path: PathBuf| Some((LogIndex::open(&path).ok()?.plans.pop()?, path));
        let earlier = names.map(PathBuf::from).filter(could_be_usual).filter_map(with_plan);
        let continued = earlier
            .filter(|(plan, path)| *path == self.log_of(plan.contest) && self.continues(plan));
        let closest = continued.max_by_key(|(plan, _)| (plan.arguments.len(), plan.started));
        closest.map_or(own, |(_, path)| path)
    }

    fn log_of(&self, contest: Digest) -> PathBuf {
        // 12 of its 16 digits are plenty.
        self.log_name(contest.0 >> 16)
    }

    /// Whether this has the settings of `earlier`, and its arguments in the same order. A minority
    /// of its paths may have been deleted. Leaving out one that exists asks for another contest.
    fn continues(&self, earlier: &Plan) -> bool {
        let deleted = earlier.paths.iter().filter(|path| !Path::new(path).exists());
        let deleted: Vec<Digest> = deleted.map(Digest::of).collect();
        let has_most_paths = deleted.is_empty() || 2 * deleted.len() < earlier.paths.len();
        let arguments = self.argument_digests();
        let mut remaining = arguments.iter();
        let mut expected = earlier.arguments.iter().filter(|one| !deleted.contains(one));
        let has_all = expected.all(|one| remaining.any(|it| it == one));
        let has_same_challenger =
            self.format != Format::Gauntlet || arguments.first() == earlier.arguments.first();
        !earlier.arguments.is_empty()
            && has_most_paths
            && has_all
            && has_same_challenger
            && self.seed == Some(earlier.seed)
            && self.conditions() == earlier.conditions
    }
}
