//! The runs of tokens that submissions share.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::fingerprint::{Fingerprint, Unit};

/// The shortest run of tokens that counts as shared: two or three lines of code.
const RUN: usize = 16;

/// A task that is done in fewer tokens than this has few ways to be written, so it is no evidence.
const SHORT_TASK: usize = 60;

/// Some lines of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Passage {
    /// The file's path in the handout.
    pub file: PathBuf,
    /// Counted from 1.
    pub lines: RangeInclusive<usize>,
}

struct Token<'a> {
    file: &'a Path,
    line: usize,
    /// The hash of the run that starts here, unless its function ends first.
    run: Option<u64>,
    /// How many tokens up to and with this one count. A run that the same submission has had before
    /// does not, so that an idiom which is written once for each direction is evidence only once.
    counted: u32,
}

/// The tokens of a submission that can be evidence.
pub(super) struct Code<'a>(Vec<Token<'a>>);

impl<'a> Code<'a> {
    /// Leaves out what the `handout` gave, and short answers to its tasks.
    pub fn new(fingerprint: &'a Fingerprint, handout: &Fingerprint) -> Self {
        let mut tokens = Vec::new();
        let (mut seen, mut repeated_to, mut counted) = (HashSet::new(), 0, 0);
        for unit in &fingerprint.units {
            let (words, lines): (Vec<&str>, Vec<usize>) = unit.tokens().unzip();
            let is_as_given = |given: &Unit| {
                words.len() < SHORT_TASK || given.tokens().map(|(word, _)| word).eq(words.clone())
            };
            let mut namesakes = handout.units.iter().filter(|given| given.name == unit.name);
            if words.len() < RUN || namesakes.any(is_as_given) {
                continue;
            }
            for (index, &line) in lines.iter().enumerate() {
                let run = words.get(index..index + RUN).map(hash);
                if run.is_some_and(|run| !seen.insert(run)) {
                    repeated_to = tokens.len() + RUN;
                }
                counted += u32::from(tokens.len() >= repeated_to);
                tokens.push(Token { file: &unit.file, line, run, counted });
            }
        }
        Self(tokens)
    }

    /// How many of its tokens count.
    pub fn len(&self) -> usize {
        self.counted_before(self.0.len()) as usize
    }

    fn counted_before(&self, place: usize) -> u32 {
        place.checked_sub(1).map_or(0, |last| self.0[last].counted)
    }

    /// Each run, with the place of its first token.
    fn runs(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.iter().enumerate().filter_map(|(place, token)| Some((place, token.run?)))
    }

    /// The longest passages that this shares with `other`, in this one's order.
    pub fn passages(&self, other: &Self) -> Vec<(Passage, Passage)> {
        // A run that recurs is looked up in only so many places.
        const MOST_PLACES: usize = 16;

        let mut places: HashMap<u64, Vec<usize>> = HashMap::new();
        for (place, run) in other.runs() {
            places.entry(run).or_default().push(place);
        }
        let (mut passages, mut done) = (Vec::new(), 0);
        for (here, run) in self.runs() {
            let Some(candidates) = places.get(&run).filter(|_| here >= done) else { continue };
            let runs_in_common = |there: usize| {
                let pairs = self.0[here..].iter().zip(&other.0[there..]);
                pairs.take_while(|(own, theirs)| own.run.is_some() && own.run == theirs.run).count()
            };
            let lengths = candidates.iter().take(MOST_PLACES).map(|&at| (runs_in_common(at), at));
            let Some((runs, there)) = lengths.max() else { continue };
            let length = runs + RUN - 1;
            passages.push((self.passage(here, length), other.passage(there, length)));
            done = here + length;
        }
        passages
    }

    fn passage(&self, start: usize, length: usize) -> Passage {
        let (first, last) = (&self.0[start], &self.0[start + length - 1]);
        Passage { file: first.file.to_owned(), lines: first.line..=last.line }
    }
}

fn hash(words: &[&str]) -> u64 {
    let mut hasher = DefaultHasher::new();
    words.hash(&mut hasher);
    hasher.finish()
}

/// For each two submissions, how many tokens of the first are in runs that the second has too.
pub(super) fn shared_tokens(class: &[Code]) -> Vec<Vec<u32>> {
    let mut holders: HashMap<u64, Vec<usize>> = HashMap::new();
    for (student, code) in class.iter().enumerate() {
        for (_, run) in code.runs() {
            let list = holders.entry(run).or_default();
            if list.last() != Some(&student) {
                list.push(student);
            }
        }
    }
    let row = |code: &Code| {
        let mut shared = vec![0; class.len()];
        // Runs overlap, so each adds only the tokens past the last one that was counted.
        let mut counted_to = vec![0; class.len()];
        for (place, run) in code.runs() {
            let (start, end) = (code.counted_before(place), code.counted_before(place + RUN));
            for &other in &holders[&run] {
                shared[other] += end - counted_to[other].max(start);
                counted_to[other] = end;
            }
        }
        shared
    };
    class.iter().map(row).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_index_counts_what_a_plain_search_does(
            texts in prop::collection::vec("(a a a a a a a |b a |b ){0,14}", 2..4),
        ) {
            let fingerprint = |code: &String| Fingerprint {
                units: vec![Unit { file: "f".into(), name: "f".into(), first_line: 1, code: code.clone() }],
                choices: None,
            };
            let fingerprints: Vec<_> = texts.iter().map(fingerprint).collect();
            let class: Vec<_> =
                fingerprints.iter().map(|one| Code::new(one, &Fingerprint::default())).collect();
            let words: Vec<Vec<&str>> =
                texts.iter().map(|text| text.split_whitespace().collect()).collect();

            for (own, row) in words.iter().zip(shared_tokens(&class)) {
                for (theirs, shared) in words.iter().zip(row) {
                    let mut is_shared = vec![false; own.len()];
                    for (start, run) in own.windows(RUN).enumerate() {
                        if theirs.windows(RUN).any(|other| other == run) {
                            is_shared[start..start + RUN].fill(true);
                        }
                    }
                    for (start, run) in own.windows(RUN).enumerate() {
                        if own.windows(RUN).take(start).any(|earlier| earlier == run) {
                            is_shared[start..start + RUN].fill(false);
                        }
                    }
                    prop_assert_eq!(shared as usize, is_shared.iter().filter(|&&is| is).count());
                }
            }
        }
    }
}
