//! 16 lanes as plain arrays, which the compiler turns into whatever vectors every processor of the
//! target has.

use std::array::from_fn;

use bytemuck::{cast, cast_slice};

use super::{Kernel, Vector};

pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

#[derive(Clone, Copy)]
#[repr(align(16))]
struct Portable([u8; 16]);

impl Portable {
    #[inline(always)]
    fn bytewise(mut self, other: Self, operation: impl Fn(u8, u8) -> u8) -> Self {
        for lane in 0..16 {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn wordwise(self, other: Self, operation: impl Fn(u16, u16) -> u16) -> Self {
        let (mut words, others): ([u16; 8], [u16; 8]) = (cast(self.0), cast(other.0));
        for lane in 0..8 {
            words[lane] = operation(words[lane], others[lane]);
        }
        Self(cast(words))
    }
}

macro_rules! lanewise {
    ($($method:ident => $each:ident($operation:expr),)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            self.$each(other, $operation)
        }
    )*};
}

impl Vector for Portable {
    const WIDTH: usize = 16;
    const IS_ARRAY: bool = true;

    lanewise! {
        and => bytewise(|a, b| a & b),
        or => bytewise(|a, b| a | b),
        xor => bytewise(|a, b| a ^ b),
        unless => bytewise(|a, b| a & !b),
        add => bytewise(u8::wrapping_add),
        sub => bytewise(u8::wrapping_sub),
        equals => bytewise(|a, b| if a == b { u8::MAX } else { 0 }),
        add_words => wordwise(u16::wrapping_add),
        max_words => wordwise(u16::max),
        equal_words => wordwise(|a, b| if a == b { u16::MAX } else { 0 }),
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self([byte; 16])
    }

    #[inline(always)]
    fn load(from: &[u8]) -> Self {
        Self(bytemuck::pod_read_unaligned(&from[..Self::WIDTH]))
    }

    #[inline(always)]
    fn store(self, to: &mut [u8]) {
        to[..Self::WIDTH].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        yes.and(self).or(no.unless(self))
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0 != [0; 16]
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        self.bytewise(self, |index, _| table[usize::from(index & 15)])
    }

    #[inline(always)]
    fn zip(self, high: Self) -> [Self; 2] {
        Self::load_words(&from_fn::<u16, 16, _>(|lane| {
            u16::from(self.0[lane]) | u16::from(high.0[lane]) << 8
        }))
    }

    #[inline(always)]
    fn narrow([first, second]: [Self; 2]) -> Self {
        let words: [u16; 16] = cast([first.0, second.0]);
        Self(from_fn(|lane| words[lane] as u8))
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
        to[..Self::WIDTH].copy_from_slice(&cast::<_, [u16; 16]>([first.0, second.0]));
    }

    #[inline(always)]
    fn splat_word(word: u16) -> Self {
        Self(cast([word; 8]))
    }

    #[inline(always)]
    fn multiply_words(self, other: Self) -> [Self; 2] {
        let high = |a: u16, b: u16| ((u32::from(a) * u32::from(b)) >> 16) as u16;
        [
            self.wordwise(other, u16::wrapping_mul),
            self.wordwise(other, high),
        ]
    }
}
