//! Memory for the tables.
#![allow(unsafe_code, reason = "table memory")]

use std::alloc::{Layout, handle_alloc_error};
use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};

const HUGE_PAGE: usize = 2 << 20;

/// Zeroed memory that the system supplies as it is first used.
#[derive(Debug)]
pub(crate) struct Memory {
    map: MmapRaw,
    /// Where in the map the memory starts.
    offset: usize,
    bytes: usize,
}

impl Memory {
    pub fn new(bytes: usize) -> io::Result<Self> {
        // The spare page lets it start on a huge page's boundary.
        let map = MmapRaw::from(MmapMut::map_anon(bytes.saturating_add(HUGE_PAGE))?);
        #[cfg(target_os = "linux")]
        let _only_a_hint = map.advise(memmap2::Advice::HugePage);
        Ok(Self { offset: map.as_ptr().align_offset(HUGE_PAGE), map, bytes })
    }

    /// So little that failing to get it is the end, as for any allocation.
    pub fn small(bytes: usize) -> Self {
        Self::new(bytes).unwrap_or_else(|_| handle_alloc_error(Layout::new::<[u8; HUGE_PAGE]>()))
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline(always)]
    fn start(&self) -> *mut u8 {
        self.map.as_mut_ptr().wrapping_add(self.offset)
    }

    /// For many threads at once.
    #[inline(always)]
    pub fn shared(&self) -> &[AtomicU64] {
        // SAFETY: the map has `bytes` initialised bytes after its first aligned address, and lives
        // as long as `self`. While `self` is shared, it is reached only through these atomics.
        unsafe { std::slice::from_raw_parts(self.start().cast(), self.bytes / size_of::<u64>()) }
    }

    /// For one thread.
    pub fn own(&mut self) -> &mut [u8] {
        // SAFETY: as above, and nothing else can reach it while `self` is borrowed.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.bytes) }
    }
}

/// Asks the processor to bring `data` into its cache, and does not wait for it.
#[inline(always)]
pub(super) fn prefetch<T: ?Sized>(data: &T) {
    for offset in (0..size_of_val(data)).step_by(64) {
        let _line = std::ptr::from_ref(data).cast::<i8>().wrapping_add(offset);
        #[cfg(target_arch = "aarch64")]
        // SAFETY: every 64-bit ARM processor has this instruction, and it changes nothing.
        unsafe {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _line, options(nostack, readonly, preserves_flags));
        }
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has this instruction, and it changes nothing.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
        }
    }
}
