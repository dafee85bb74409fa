//! Whatever can choose a move.

mod bot;
mod built_in;
mod check;
mod entrant;
mod fault;
mod files;
mod folder;
mod hosting;
mod human;
mod identity;
mod imports;
mod launch;
mod player;
mod private_copy;
mod program;
mod refusals;
mod release;
mod session;
mod spec;
mod startup;
mod streaks;

pub use check::{Checkup, check};
pub use entrant::Entrant;
pub use fault::HostFault;
pub(crate) use fault::StartError;
pub use folder::{Entries, SkipReason, Skipped, entrants, entries};
pub use hosting::Hosting;
pub use identity::{Identity, identities};
pub use player::{NewGame, Player};
pub use refusals::Refusal;
