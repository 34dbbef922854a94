//! 64 lanes on AVX-512.

use std::arch::x86_64::*;

use super::register::instructions;
use super::{Kernel, Vector};

#[target_feature(enable = "avx512f,avx512bw")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

// SAFETY, for every block below: `Avx512` is private and only used inside `run`, so the processor
// has the instructions. None of them touches memory.
impl Vector for Avx512 {
    const WIDTH: usize = 64;

    instructions! {
        and => _mm512_and_si512,
        or => _mm512_or_si512,
        xor => _mm512_xor_si512,
        add => _mm512_add_epi8,
        sub => _mm512_sub_epi8,
        add_words => _mm512_add_epi16,
        max_words => _mm512_max_epu16,
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self(unsafe { _mm512_set1_epi8(byte as i8) })
    }

    #[inline(always)]
    fn unless(self, other: Self) -> Self {
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(unsafe { _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(self.0, other.0)) })
    }

    #[inline(always)]
    fn equal_words(self, other: Self) -> Self {
        Self(unsafe { _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(self.0, other.0)) })
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(unsafe { _mm512_mask_blend_epi8(_mm512_movepi8_mask(self.0), no.0, yes.0) })
    }

    #[inline(always)]
    fn any(self) -> bool {
        unsafe { _mm512_movepi8_mask(self.0) != 0 }
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        Self(unsafe { _mm512_shuffle_epi8(bytemuck::cast([*table; 4]), self.0) })
    }

    #[inline(always)]
    fn zip(self, high: Self) -> [Self; 2] {
        unsafe {
            [
                Self(_mm512_unpacklo_epi8(self.0, high.0)),
                Self(_mm512_unpackhi_epi8(self.0, high.0)),
            ]
        }
    }

    #[inline(always)]
    fn narrow([first, second]: [Self; 2]) -> Self {
        Self(unsafe { _mm512_packus_epi16(first.0, second.0) })
    }

    #[inline(always)]
    fn load_words(from: &[u16]) -> [Self; 2] {
        let [a, b]: [__m512i; 2] =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&from[..Self::WIDTH]));
        [
            Self(pick(a, b, [0, 1, 4, 5, 8, 9, 12, 13])),
            Self(pick(a, b, [2, 3, 6, 7, 10, 11, 14, 15])),
        ]
    }

    #[inline(always)]
    fn store_words([Self(a), Self(b)]: [Self; 2], to: &mut [u16]) {
        let ordered = [
            pick(a, b, [0, 1, 8, 9, 2, 3, 10, 11]),
            pick(a, b, [4, 5, 12, 13, 6, 7, 14, 15]),
        ];
        to[..Self::WIDTH].copy_from_slice(bytemuck::cast_slice(&ordered));
    }

    #[inline(always)]
    fn splat_word(word: u16) -> Self {
        Self(unsafe { _mm512_set1_epi16(word as i16) })
    }

    #[inline(always)]
    fn multiply_words(self, other: Self) -> [Self; 2] {
        unsafe {
            [
                Self(_mm512_mullo_epi16(self.0, other.0)),
                Self(_mm512_mulhi_epu16(self.0, other.0)),
            ]
        }
    }
}

/// Eight of the sixteen 64-bit pieces of `a` and `b`.
#[inline(always)]
fn pick(a: __m512i, b: __m512i, pieces: [u64; 8]) -> __m512i {
    // SAFETY: only `Avx512` calls this, so the processor has the instruction.
    unsafe { _mm512_permutex2var_epi64(a, bytemuck::cast(pieces), b) }
}
