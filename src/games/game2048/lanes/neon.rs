//! 16 lanes on NEON.

use std::arch::aarch64::*;

use bytemuck::{cast, cast_slice};

use super::register::instructions;
use super::{Kernel, Vector};

#[target_feature(enable = "neon")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Neon>()
}

#[derive(Clone, Copy)]
struct Neon(uint8x16_t);

// SAFETY, for every block below: `Neon` is private and only used inside `run`, so the processor has
// the instructions. None of them touches memory.
impl Vector for Neon {
    const WIDTH: usize = 16;

    instructions! {
        and => vandq_u8,
        or => vorrq_u8,
        xor => veorq_u8,
        unless => vbicq_u8,
        add => vaddq_u8,
        sub => vsubq_u8,
        equals => vceqq_u8,
        add_words => vaddq_u16,
        max_words => vmaxq_u16,
        equal_words => vceqq_u16,
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self(unsafe { vdupq_n_u8(byte) })
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(unsafe { vbslq_u8(self.0, yes.0, no.0) })
    }

    #[inline(always)]
    fn any(self) -> bool {
        unsafe { vmaxvq_u32(cast(self.0)) != 0 }
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        Self(unsafe { vqtbl1q_u8(cast(*table), self.0) })
    }

    #[inline(always)]
    fn zip(self, high: Self) -> [Self; 2] {
        unsafe {
            [
                Self(vzip1q_u8(self.0, high.0)),
                Self(vzip2q_u8(self.0, high.0)),
            ]
        }
    }

    #[inline(always)]
    fn narrow([first, second]: [Self; 2]) -> Self {
        Self(unsafe { vuzp1q_u8(first.0, second.0) })
    }

    #[inline(always)]
    fn load_words(from: &[u16]) -> [Self; 2] {
        [
            Self::load(cast_slice(from)),
            Self::load(cast_slice(&from[8..])),
        ]
    }

    #[inline(always)]
    fn store_words([first, second]: [Self; 2], to: &mut [u16]) {
        to[..Self::WIDTH].copy_from_slice(cast_slice(&[first.0, second.0]));
    }

    #[inline(always)]
    fn splat_word(word: u16) -> Self {
        Self(cast(unsafe { vdupq_n_u16(word) }))
    }

    #[inline(always)]
    fn multiply_words(self, other: Self) -> [Self; 2] {
        let (a, b) = (cast(self.0), cast(other.0));
        unsafe {
            let (first, second) = (
                cast(vmull_u16(vget_low_u16(a), vget_low_u16(b))),
                cast(vmull_high_u16(a, b)),
            );
            [
                Self(cast(vuzp1q_u16(first, second))),
                Self(cast(vuzp2q_u16(first, second))),
            ]
        }
    }
}
