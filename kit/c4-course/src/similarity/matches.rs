//! Deciding which submissions are alike enough to list.

use std::fmt;

use super::fingerprint::Fingerprint;
use super::runs::{Code, Passage, shared_tokens};
use crate::course::Files;

/// Fewer shared tokens than this are no evidence, whatever share of the code they are.
const FEWEST_TOKENS: usize = 200;

/// This share of the code is a match if this share of the moves is the same too.
const SUPPORTED_CODE_PERCENT: f64 = 85.0;
const SAME_CHOICES_PERCENT: f64 = 90.0;

/// This share of the code is a match even though the moves differ, as after changing the weights.
const UNSUPPORTED_CODE_PERCENT: f64 = 95.0;

/// What a submission matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Other {
    /// The submission at this place in the class.
    Student(usize),
    /// The course's own solution.
    Solution,
}

/// Two submissions that hold the same code. It displays as its evidence.
#[derive(Clone, Debug)]
pub(crate) struct Match {
    /// A place in the class.
    pub first: usize,
    /// What it matches.
    pub second: Other,
    /// How many tokens they share.
    pub shared_tokens: usize,
    /// Those as a percentage of the shorter one's code.
    pub shared_percent: f64,
    /// The percentage of hidden positions in which they play the same move, if both could play.
    pub same_choices_percent: Option<f64>,
    /// Passages of the first, each with its like in the second.
    pub passages: Vec<(Passage, Passage)>,
}

impl Match {
    fn is_strong(&self) -> bool {
        let is_supported =
            self.same_choices_percent.is_some_and(|same| same >= SAME_CHOICES_PERCENT);
        let needed = if is_supported { SUPPORTED_CODE_PERCENT } else { UNSUPPORTED_CODE_PERCENT };
        self.shared_tokens >= FEWEST_TOKENS && self.shared_percent >= needed
    }
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (percent, tokens) = (self.shared_percent, self.shared_tokens);
        write!(f, "{percent:.0}% of the code is the same but for names, numbers and layout ")?;
        match self.same_choices_percent {
            Some(same) => write!(
                f,
                "({tokens} tokens), and they play the same move in {same:.1}% of the hidden positions."
            ),
            None => write!(f, "({tokens} tokens). Their moves could not be compared."),
        }
    }
}

/// The matches within `class` and with the course's `solution`, strongest first.
///
/// Where several submissions hold the same code, only enough pairs are listed to link them all.
/// Each one that matches the solution is listed with it.
pub(crate) fn find_matches(
    class: &[&Fingerprint],
    handout: &Files,
    solution: Option<&Fingerprint>,
) -> Vec<Match> {
    let handout = Fingerprint::new(handout, None);
    let everyone: Vec<&Fingerprint> = class.iter().copied().chain(solution).collect();
    let code: Vec<Code> = everyone.iter().map(|one| Code::new(one, &handout)).collect();
    let shared = shared_tokens(&code);

    let mut candidates = Vec::new();
    for first in 0..class.len() {
        for second in first + 1..everyone.len() {
            let shared_tokens = shared[first][second].min(shared[second][first]) as usize;
            if shared_tokens < FEWEST_TOKENS {
                continue;
            }
            let shorter = code[first].len().min(code[second].len());
            let candidate = Match {
                first,
                second: if second < class.len() { Other::Student(second) } else { Other::Solution },
                shared_tokens,
                shared_percent: 100.0 * shared_tokens as f64 / shorter as f64,
                same_choices_percent: same_choices_percent(everyone[first], everyone[second]),
                passages: Vec::new(),
            };
            if candidate.is_strong() {
                candidates.push((candidate, second));
            }
        }
    }
    candidates.sort_by(|(one, _), (other, _)| strength(other).total_cmp(&strength(one)));
    candidates.sort_by_key(|(candidate, _)| candidate.second != Other::Solution);

    // Submissions that listed pairs already link have the same number here.
    let mut groups: Vec<usize> = (0..everyone.len()).collect();
    let mut matches = Vec::new();
    for (mut candidate, second) in candidates {
        let (kept, merged) = (groups[candidate.first], groups[second]);
        if kept != merged {
            groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            candidate.passages = code[candidate.first].passages(&code[second]);
            matches.push(candidate);
        }
    }
    matches.sort_by(|one, other| strength(other).total_cmp(&strength(one)));
    matches
}

fn strength(found: &Match) -> f64 {
    found.shared_percent + found.same_choices_percent.unwrap_or(0.0)
}

fn same_choices_percent(one: &Fingerprint, other: &Fingerprint) -> Option<f64> {
    let (one, other) = (one.choices.as_ref()?, other.choices.as_ref()?);
    let same = one.bytes().zip(other.bytes()).filter(|(own, theirs)| own == theirs).count();
    (one.len() == other.len() && !one.is_empty()).then(|| 100.0 * same as f64 / one.len() as f64)
}
