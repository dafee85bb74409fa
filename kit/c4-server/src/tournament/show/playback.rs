//! Playing featured games out at a pace that a room can follow. There is one playback for all
//! screens, so that they all follow the presenter.

use std::time::{Duration, Instant};

use c4_arena::Standings;
use c4_engine::Review;
use c4_rules::Game;
use serde::{Deserialize, Serialize};

use super::choice::Rotation;
use super::featured::{FeaturedGame, FeaturedView};
use super::knockout::MatchId;
use super::ledger::{Hold, Ledger};

/// How long things stay on the screen, counted in moves.
const MOVES_FOR_INTRODUCTION: u32 = 3;
const MOVES_FOR_RESULT: u32 = 7;
const MOVES_FOR_PODIUM: u32 = 30;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    Slow,
    #[default]
    Normal,
    Fast,
}

impl Pace {
    fn move_time(self) -> Duration {
        Duration::from_millis(match self {
            Self::Slow => 1500,
            Self::Normal => 800,
            Self::Fast => 400,
        })
    }
}

/// Why a presenter's wish cannot be met.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CannotShow {
    #[error("This game is no longer among those that the server keeps. Choose another.")]
    GameGone,
    #[error("This match is still being played, or is the held final.")]
    MatchNotReady,
    #[error("The final has begun, so it can no longer be held.")]
    FinalBegun,
}

#[derive(Debug)]
enum Content {
    Nothing,
    Game(Box<FeaturedGame>),
    Podium,
}

/// When the winners get their podium.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PodiumTime {
    AfterThisGame,
    /// As soon as the final standings are there: the room is waiting for them.
    AtOnce,
    Past,
}

#[derive(Debug)]
pub struct Playback {
    pub ledger: Ledger,
    /// Of the ledger's shown results. They are worked out now and then, so they may lag.
    pub standings: Standings,
    /// Whether `standings` are final: the bots have finished, and the room has seen it all.
    pub is_finished: bool,
    pub pace: Pace,
    is_paused: bool,
    content: Content,
    id: u64,
    /// When the screen last changed.
    changed_at: Instant,
    podium_time: PodiumTime,
    rotation: Rotation,
}

impl Playback {
    pub fn new(ledger: Ledger) -> Self {
        Self {
            standings: ledger.shown().standings(),
            ledger,
            is_finished: false,
            pace: Pace::default(),
            is_paused: false,
            content: Content::Nothing,
            id: 0,
            changed_at: Instant::now(),
            podium_time: PodiumTime::AfterThisGame,
            rotation: Rotation::default(),
        }
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    pub fn view(&self) -> FeaturedView {
        match &self.content {
            Content::Nothing => FeaturedView::Nothing { id: self.id },
            Content::Game(game) => FeaturedView::Game(Box::new(game.frame(self.id))),
            Content::Podium => FeaturedView::Podium { id: self.id },
        }
    }

    /// Makes the next move, or brings on the next game, if its time has come.
    pub fn advance(&mut self) {
        if self.is_finished && self.podium_time == PodiumTime::AtOnce {
            return self.bring_on_next();
        }
        let moves = match &self.content {
            // With nothing on the screen, there is nothing to pause.
            Content::Nothing => return self.bring_on_next(),
            Content::Game(game) if game.is_at_end() => MOVES_FOR_RESULT,
            Content::Game(game) if game.ply == game.played.opening => MOVES_FOR_INTRODUCTION,
            Content::Game(_) => 1,
            Content::Podium => MOVES_FOR_PODIUM,
        };
        if !self.is_paused && self.changed_at.elapsed() >= self.pace.move_time() * moves {
            self.step_forward();
        }
    }

    pub fn step_forward(&mut self) {
        match &mut self.content {
            Content::Game(game) if !game.is_at_end() => {
                game.ply += 1;
                self.changed_at = Instant::now();
                self.count_game_if_over();
            }
            _ => self.bring_on_next(),
        }
    }

    pub fn step_back(&mut self) {
        if let Content::Game(game) = &mut self.content {
            game.ply = game.ply.saturating_sub(1);
            self.changed_at = Instant::now();
        }
    }

    /// Leaves what has this `id` for what comes next. A second click on it does nothing.
    pub fn skip(&mut self, id: u64) {
        if id != self.id {
            return;
        }
        if let Content::Game(game) = &mut self.content {
            game.ply = game.played.game.position().plies();
        }
        self.count_game_if_over();
        self.bring_on_next();
    }

    /// Features the kept game that has this number. A resumed run numbers its games anew, so the
    /// `players` must fit too.
    pub fn feature_game(&mut self, number: u64, players: [usize; 2]) -> Result<(), CannotShow> {
        let kept = self.ledger.shown().kept_games().iter().find(|game| game.number == number);
        let game = kept.filter(|game| game.players == players).ok_or(CannotShow::GameGone)?;
        self.bring_on_game(FeaturedGame::new(game.players, game.played.clone(), None));
        Ok(())
    }

    pub fn feature_match(&mut self, id: MatchId) -> Result<(), CannotShow> {
        let (game, place) = self.ledger.open_match(id, true).ok_or(CannotShow::MatchNotReady)?;
        self.bring_on_game(FeaturedGame::new(game.players, game.played, Some(place)));
        Ok(())
    }

    pub fn set_hold(&mut self, is_held: bool) -> Result<(), CannotShow> {
        match (self.ledger.hold(), is_held) {
            (Hold::TooLate, true) => return Err(CannotShow::FinalBegun),
            (Hold::Holding, false) if self.ledger.is_knockout() => self.is_paused = false,
            (Hold::Holding, false) => self.podium_time = PodiumTime::AtOnce,
            _ => {}
        }
        self.ledger.set_hold(is_held);
        Ok(())
    }

    /// The featured game and its id, if it has no review yet.
    pub fn game_to_review(&self) -> Option<(u64, Game)> {
        let Content::Game(game) = &self.content else { return None };
        game.review.is_none().then(|| (self.id, game.played.game.clone()))
    }

    pub fn set_review(&mut self, id: u64, review: Review) {
        if let Content::Game(game) = &mut self.content
            && id == self.id
        {
            game.review = Some(review);
        }
    }

    fn count_game_if_over(&mut self) {
        if let Content::Game(game) = &self.content
            && let Some(place) = game.in_bracket.filter(|_| game.is_at_end())
        {
            self.ledger.close_game(place);
        }
    }

    fn bring_on_next(&mut self) {
        let is_podium_due = self.podium_time != PodiumTime::Past || self.ledger.is_knockout();
        if self.is_finished && is_podium_due {
            self.podium_time = PodiumTime::Past;
            return self.bring_on(Content::Podium);
        }
        let has_champion = || self.ledger.shown().bracket().is_some_and(|it| it.champion.is_some());
        if has_champion() {
            // The final stays on until the final standings are there.
            self.podium_time = PodiumTime::AtOnce;
            return;
        }
        match self.next_game() {
            Some(game) => self.bring_on_game(game),
            None => self.bring_on(Content::Nothing),
        }
    }

    fn next_game(&mut self) -> Option<FeaturedGame> {
        if self.ledger.is_knockout() {
            let (game, place) = self.ledger.open_match(self.ledger.next_match()?, false)?;
            return Some(FeaturedGame::new(game.players, game.played, Some(place)));
        }
        let game = self.rotation.next(self.ledger.shown().kept_games(), &self.standings)?;
        Some(FeaturedGame::new(game.players, game.played.clone(), None))
    }

    fn bring_on_game(&mut self, game: FeaturedGame) {
        self.bring_on(Content::Game(Box::new(game)));
        // A game that was forfeited at its first move is over as it comes on.
        self.count_game_if_over();
    }

    fn bring_on(&mut self, content: Content) {
        let is_same = matches!(
            (&self.content, &content),
            (Content::Nothing, Content::Nothing) | (Content::Podium, Content::Podium)
        );
        self.id += u64::from(!is_same);
        self.content = content;
        self.changed_at = Instant::now();
    }
}
