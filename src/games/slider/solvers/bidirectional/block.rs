//! A bit for each of 256 endings, which makes one vector.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Shr};

use bytemuck::{Pod, Zeroable};

pub const WORDS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Block(pub [u64; WORDS]);

// SAFETY: it is four words, without padding.
unsafe impl Zeroable for Block {}
// SAFETY: likewise, and any bits are valid.
unsafe impl Pod for Block {}

impl Block {
    pub const BITS: usize = 64 * WORDS;
    pub const NONE: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    #[inline(always)]
    pub fn has_any(self) -> bool {
        let [a, b, c, d] = self.0;
        a | b | c | d != 0
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.into_iter().map(u64::count_ones).sum::<u32>() as usize
    }
}

macro_rules! word_by_word {
    ($operator:ident, $method:ident) => {
        impl $operator for Block {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let (Self([a, b, c, d]), Self([e, f, g, h])) = (self, other);
                Self([a.$method(e), b.$method(f), c.$method(g), d.$method(h)])
            }
        }
    };
}

word_by_word!(BitAnd, bitand);
word_by_word!(BitOr, bitor);
word_by_word!(BitXor, bitxor);

impl BitAndAssign for Block {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl BitOrAssign for Block {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Not for Block {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

/// Shifts each word by itself.
impl Shr<usize> for Block {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        let [a, b, c, d] = self.0;
        Self([a >> bits, b >> bits, c >> bits, d >> bits])
    }
}
