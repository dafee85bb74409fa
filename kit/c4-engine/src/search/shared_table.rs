//! The memory of the transposition table, which grows with the job.
//!
//! A small table is quick to set up and stays in the processor's caches, but a long search then
//! forgets results that it needs again. So the table starts small, and a search that outgrows it
//! moves its entries to a larger one. The other threads follow when they next look.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use sysinfo::System;

use super::memory::Memory;

/// The size at which a growing table starts.
pub(crate) const FIRST_BYTES: usize = 16 << 20;

/// A search has outgrown a table when it has visited a node for every so many of its bytes.
const BYTES_PER_NODE: u64 = 2;

/// Each table is so many times the size of the one before, if the machine has room.
const GROWTH: usize = 4;

#[derive(Debug)]
pub(crate) struct SharedTable(Mutex<Current>);

#[derive(Debug)]
struct Current {
    memory: Arc<Memory>,
    can_grow: bool,
}

impl SharedTable {
    pub fn new(bytes: usize, can_grow: bool) -> io::Result<Self> {
        Ok(Self(Mutex::new(Current { memory: Arc::new(Memory::new(bytes)?), can_grow })))
    }

    /// The memory in use now.
    pub fn memory(&self) -> Arc<Memory> {
        Arc::clone(&self.0.lock().unwrap_or_else(PoisonError::into_inner).memory)
    }

    /// The memory for a search that has visited `nodes` nodes. If that takes a larger table, `fill`
    /// is given the old memory and the new, and the other threads wait here until it is done.
    pub fn memory_for(
        &self,
        nodes: u64,
        fill: impl FnOnce(&Arc<Memory>, &Arc<Memory>),
    ) -> Arc<Memory> {
        let mut current = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = current.memory.bytes();
        if current.can_grow && nodes * BYTES_PER_NODE > bytes as u64 {
            let larger = next_size(bytes, available_bytes()).and_then(|it| Memory::new(it).ok());
            current.can_grow = larger.is_some();
            if let Some(larger) = larger.map(Arc::new) {
                fill(&current.memory, &larger);
                current.memory = larger;
            }
        }
        Arc::clone(&current.memory)
    }
}

/// The size to grow to, which leaves half of the `available` memory to other programs. `None` if
/// that would not even double the table.
fn next_size(bytes: usize, available: u64) -> Option<usize> {
    let room = usize::try_from(available / 2).unwrap_or(usize::MAX);
    Some(bytes.saturating_mul(GROWTH).min(room)).filter(|&larger| larger / 2 >= bytes)
}

/// What the machine has free, or the container if that has less.
fn available_bytes() -> u64 {
    let Ok(mut system) = System::new() else { return 0 };
    system.refresh_memory();
    let in_container = system.cgroup_limits().map(|it| it.total_memory.saturating_sub(it.rss));
    system.available_memory().min(in_container.unwrap_or(u64::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_grows_only_into_half_of_the_available_memory() {
        let sizes = [1000, 600, 400, 399].map(|available| next_size(100, available));
        assert_eq!(sizes, [Some(400), Some(300), Some(200), None]);
    }

    #[test]
    fn a_table_grows_for_a_long_search_unless_its_size_was_given() {
        for (can_grow, nodes, bytes) in [(true, 1, 4096), (true, 4096, 16384), (false, 4096, 4096)]
        {
            let table = SharedTable::new(4096, can_grow).unwrap();
            assert_eq!(table.memory_for(nodes, |_, _| ()).bytes(), bytes);
        }
    }
}
