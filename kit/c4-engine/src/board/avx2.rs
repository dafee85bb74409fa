//! The four directions as the four lanes of one AVX2 register.
//!
//! SAFETY, for every block here: an `Avx2` comes only from `detect`, and a `Vector` only from an
//! `Avx2`, so the processor has these instructions. None of them touches memory.
#![allow(unsafe_code, reason = "vector instructions")]

use std::arch::x86_64::{
    __m256i, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_and_si256,
    _mm256_castsi256_si128, _mm256_extracti128_si256, _mm256_or_si256, _mm256_set1_epi64x,
    _mm256_setr_epi64x, _mm256_sllv_epi64, _mm256_srlv_epi64, _mm256_sub_epi64, _mm256_xor_si256,
};
use std::ops::{BitAnd, BitOr, BitXor};

use super::lanes::{Array, Cpu, Lanes, directions};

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

impl Cpu<u64> for Avx2 {
    type Lanes = Vector;

    #[inline(always)]
    fn splat(self, cells: u64) -> Vector {
        Vector(unsafe { _mm256_set1_epi64x(cells as i64) })
    }

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        unsafe { with_features(work) }
    }
}

/// A wide board does not fit a lane, but still gains from the bit instructions.
impl Cpu<u128> for Avx2 {
    type Lanes = Array<u128>;

    #[inline(always)]
    fn splat(self, cells: u128) -> Array<u128> {
        Array([cells; 4])
    }

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        unsafe { with_features(work) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vector(__m256i);

impl Vector {
    #[inline(always)]
    fn distances(self, stride: u32, steps: u32) -> __m256i {
        let [a, b, c, d] = directions(stride);
        let far = |distance: u32| i64::from(distance * steps);
        unsafe { _mm256_setr_epi64x(far(a), far(b), far(c), far(d)) }
    }
}

impl Lanes<u64> for Vector {
    #[inline(always)]
    fn forward(self, stride: u32, steps: u32) -> Self {
        Self(unsafe { _mm256_sllv_epi64(self.0, self.distances(stride, steps)) })
    }

    #[inline(always)]
    fn back(self, stride: u32, steps: u32) -> Self {
        Self(unsafe { _mm256_srlv_epi64(self.0, self.distances(stride, steps)) })
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(unsafe { _mm256_sub_epi64(self.0, other.0) })
    }

    #[inline(always)]
    fn union(self) -> u64 {
        unsafe {
            let half =
                _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
        }
    }

    #[inline(always)]
    fn to_array(self) -> [u64; 4] {
        bytemuck::cast(self.0)
    }
}

macro_rules! impl_operator {
    ($operator:ident, $method:ident, $instruction:ident) => {
        impl $operator for Vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(unsafe { $instruction(self.0, other.0) })
            }
        }
    };
}

impl_operator!(BitAnd, bitand, _mm256_and_si256);
impl_operator!(BitOr, bitor, _mm256_or_si256);
impl_operator!(BitXor, bitxor, _mm256_xor_si256);
