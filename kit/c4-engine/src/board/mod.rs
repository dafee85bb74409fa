//! Sets of cells as bits, and the operations on lines that the searches are built from.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bits;
mod dispatch;
#[cfg(target_arch = "x86_64")]
mod halves;
mod lanes;
mod layout;
mod lines;
mod portable;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
pub(crate) use bits::{Bits, Sets};
pub(crate) use dispatch::{Job, dispatch};
pub(crate) use lanes::{Abreast, Cpu, Directions, Instructions, LANES, Lanes, Spread};
pub(crate) use layout::{Layout, Narrow, Standard, Wide};
pub(crate) use lines::{Lines, playable};
pub(crate) use portable::Portable;
