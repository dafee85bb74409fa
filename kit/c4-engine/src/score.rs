//! Exact scores, and partial knowledge of them.

use std::fmt;
use std::ops::Neg;

use c4_rules::Position;

/// The result of perfect play, for the side to move.
///
/// 0 is a draw. If the game ends with move `m`, the winner scores `(cells - m) / 2 + 1` and the
/// loser the negative, so a quicker win scores more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub i32);

/// Win, draw or loss, without how soon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum Verdict {
    Loss = -1,
    Draw = 0,
    Win = 1,
}

/// What is known about a score: it is from `lower` to `upper`, inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The least that it can be.
    pub lower: Score,
    /// The most that it can be.
    pub upper: Score,
}

impl Score {
    /// Who wins.
    pub fn verdict(self) -> Verdict {
        [Verdict::Loss, Verdict::Draw, Verdict::Win][(self.0.signum() + 1) as usize]
    }

    /// How many more moves the winner makes, if this is the score of `position`. `None` for a draw.
    pub fn winners_moves(self, position: &Position) -> Option<i32> {
        let empty = position.empty_cells() as i32;
        match self.verdict() {
            Verdict::Win => Some(win_with(0, empty) - self.0),
            Verdict::Loss => Some(self.0 - loss_to(0, empty)),
            Verdict::Draw => None,
        }
    }
}

impl Bounds {
    /// Wider than any score.
    pub(crate) const UNKNOWN: Self = Self { lower: Score(-64), upper: Score(64) };

    /// What `self` and `other` say together.
    pub(crate) fn and(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    pub(crate) fn between(lower: i32, upper: i32) -> Self {
        Self { lower: Score(lower), upper: Score(upper) }
    }

    /// The score, if it is known.
    pub fn exact(self) -> Option<Score> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// Who wins, if that is known.
    pub fn verdict(self) -> Option<Verdict> {
        (self.lower.verdict() == self.upper.verdict()).then_some(self.lower.verdict())
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Neg for Bounds {
    type Output = Self;

    fn neg(self) -> Self {
        Self { lower: -self.upper, upper: -self.lower }
    }
}

impl Neg for Verdict {
    type Output = Self;

    fn neg(self) -> Self {
        Score(-(self as i32)).verdict()
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["loss", "draw", "win"][(*self as i32 + 1) as usize])
    }
}

/// The score of winning with one's `nth` move from now, when moving first on `empty` cells.
/// It is 0 if the board fills before then.
pub(crate) fn win_with(nth: i32, empty: i32) -> i32 {
    ((empty + 3) / 2 - nth).max(0)
}

/// The score of losing to the opponent's `nth` move from now.
pub(crate) fn loss_to(nth: i32, empty: i32) -> i32 {
    -win_with(nth, empty - 1)
}

/// How many plies can still bear on whether the score is at least `beta`. It is odd if the side
/// to move has to win by then, and even if it has to hold out.
pub(crate) fn horizon(empty: i32, beta: i32) -> i32 {
    if beta > 0 { 2 * ((empty + 3) / 2 - beta) - 1 } else { 2 * (empty / 2 + beta) }
}
