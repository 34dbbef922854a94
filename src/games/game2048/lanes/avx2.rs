//! 32 lanes on AVX2.

use std::arch::x86_64::*;

use super::register::instructions;
use super::{Kernel, Vector};

#[target_feature(enable = "avx2")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

// SAFETY, for every block below: `Avx2` is private and only used inside `run`, so the processor has
// the instructions. None of them touches memory.
impl Vector for Avx2 {
    const WIDTH: usize = 32;

    instructions! {
        and => _mm256_and_si256,
        or => _mm256_or_si256,
        xor => _mm256_xor_si256,
        add => _mm256_add_epi8,
        sub => _mm256_sub_epi8,
        add_words => _mm256_add_epi16,
        max_words => _mm256_max_epu16,
        equals => _mm256_cmpeq_epi8,
        equal_words => _mm256_cmpeq_epi16,
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self(unsafe { _mm256_set1_epi8(byte as i8) })
    }

    #[inline(always)]
    fn unless(self, other: Self) -> Self {
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(unsafe { _mm256_blendv_epi8(no.0, yes.0, self.0) })
    }

    #[inline(always)]
    fn any(self) -> bool {
        unsafe { _mm256_movemask_epi8(self.0) != 0 }
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        Self(unsafe { _mm256_shuffle_epi8(bytemuck::cast([*table; 2]), self.0) })
    }

    #[inline(always)]
    fn zip(self, high: Self) -> [Self; 2] {
        unsafe {
            [
                Self(_mm256_unpacklo_epi8(self.0, high.0)),
                Self(_mm256_unpackhi_epi8(self.0, high.0)),
            ]
        }
    }

    #[inline(always)]
    fn narrow([first, second]: [Self; 2]) -> Self {
        Self(unsafe { _mm256_packus_epi16(first.0, second.0) })
    }

    #[inline(always)]
    fn load_words(from: &[u16]) -> [Self; 2] {
        let [a, b]: [__m256i; 2] =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&from[..Self::WIDTH]));
        unsafe {
            [
                Self(_mm256_permute2x128_si256::<0x20>(a, b)),
                Self(_mm256_permute2x128_si256::<0x31>(a, b)),
            ]
        }
    }

    #[inline(always)]
    fn store_words([Self(a), Self(b)]: [Self; 2], to: &mut [u16]) {
        let ordered = unsafe {
            [
                _mm256_permute2x128_si256::<0x20>(a, b),
                _mm256_permute2x128_si256::<0x31>(a, b),
            ]
        };
        to[..Self::WIDTH].copy_from_slice(bytemuck::cast_slice(&ordered));
    }

    #[inline(always)]
    fn splat_word(word: u16) -> Self {
        Self(unsafe { _mm256_set1_epi16(word as i16) })
    }

    #[inline(always)]
    fn multiply_words(self, other: Self) -> [Self; 2] {
        unsafe {
            [
                Self(_mm256_mullo_epi16(self.0, other.0)),
                Self(_mm256_mulhi_epu16(self.0, other.0)),
            ]
        }
    }
}
