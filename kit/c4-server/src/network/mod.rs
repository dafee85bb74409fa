//! What every server of the kit stands behind: its ports, its public address, and the checks on
//! each request.

mod guard;
mod listeners;
mod public_url;
pub(crate) mod relay;
pub(crate) mod socket;

pub(crate) use listeners::Listeners;
pub use listeners::{Addresses, Network};
pub use public_url::PublicUrl;
