//! The two players, and how a game ends.

/// A player, by who opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Opens the game; drawn as `x`.
    First,
    /// Answers; drawn as `o`.
    Second,
}

impl Side {
    /// Both sides, in order. `side as usize` is the place in this array.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The side to move after `plies` moves.
    pub const fn after(plies: usize) -> Self {
        Self::BOTH[plies % 2]
    }

    /// The opponent.
    #[must_use]
    pub const fn other(self) -> Self {
        Self::after(self as usize + 1)
    }

    /// The letter of this side's discs.
    pub const fn letter(self) -> char {
        ['x', 'o'][self as usize]
    }
}

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side won.
    Win(Side),
    /// Nobody won.
    Draw,
}

impl Outcome {
    /// Who won, if anybody.
    pub const fn winner(self) -> Option<Side> {
        match self {
            Self::Win(side) => Some(side),
            Self::Draw => None,
        }
    }
}
