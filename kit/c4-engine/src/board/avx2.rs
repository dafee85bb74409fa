//! Lanes as one AVX2 register.
//!
//! SAFETY, for every block here: an `Avx2` comes only from `detect`, and a `Vector` only from an
//! `Avx2`, so the processor has these instructions. None of them touches memory.
#![allow(unsafe_code, reason = "vector instructions")]

use std::arch::x86_64::*;

use super::halves::Halves;
use super::lanes::operators;
use super::{Bits, Cpu, Directions, Instructions, LANES, Lanes, Sets};

/// Proof of AVX2, and of the bit instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_features<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl Instructions for Avx2 {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        unsafe { with_features(work) }
    }
}

impl Cpu<u64> for Avx2 {
    type Lanes = Vector;

    #[inline(always)]
    fn lanes(self, cells: [u64; LANES]) -> Vector {
        Vector(bytemuck::cast(cells))
    }
}

impl Cpu<u128> for Avx2 {
    type Lanes = Halves;

    #[inline(always)]
    fn lanes(self, [a, b, c, d]: [u128; LANES]) -> Halves {
        Halves {
            low: self.lanes([a as u64, b as u64, c as u64, d as u64]),
            high: self.lanes([a.word(1), b.word(1), c.word(1), d.word(1)]),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vector(__m256i);

operators!([] Vector, |a, b|
    Self(unsafe { _mm256_and_si256(a.0, b.0) }),
    Self(unsafe { _mm256_or_si256(a.0, b.0) }),
    Self(unsafe { _mm256_xor_si256(a.0, b.0) }),
    Self(unsafe { _mm256_xor_si256(a.0, _mm256_set1_epi64x(-1)) }),
    a.left([b; LANES]),
    a.right([b; LANES])
);

impl Sets for Vector {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(unsafe { _mm256_add_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(unsafe { _mm256_sub_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn where_empty(self) -> Self {
        Self(unsafe { _mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()) })
    }
}

impl Directions<u64> for Vector {
    #[inline(always)]
    fn left(self, [a, b, c, d]: [u32; LANES]) -> Self {
        Self(unsafe {
            _mm256_sllv_epi64(self.0, _mm256_setr_epi64x(a.into(), b.into(), c.into(), d.into()))
        })
    }

    #[inline(always)]
    fn right(self, [a, b, c, d]: [u32; LANES]) -> Self {
        Self(unsafe {
            _mm256_srlv_epi64(self.0, _mm256_setr_epi64x(a.into(), b.into(), c.into(), d.into()))
        })
    }

    #[inline(always)]
    fn sideways(self) -> Self {
        self & Self(bytemuck::cast([0, !0, !0, !0_u64]))
    }

    #[inline(always)]
    fn union(self) -> u64 {
        unsafe {
            let half =
                _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
        }
    }
}

impl Lanes<u64> for Vector {
    #[inline(always)]
    fn to_array(self) -> [u64; LANES] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        unsafe { _mm256_testz_si256(self.0, self.0) == 1 }
    }

    #[inline(always)]
    fn empty_lanes(self) -> u8 {
        unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(self.where_empty().0)) as u8 }
    }
}
