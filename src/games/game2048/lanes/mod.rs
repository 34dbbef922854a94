//! Many boards at once: one byte lane for each board, and one vector for each of the 16 cells.
//!
//! A [`Kernel`] is written once over [`Vector`] and compiled for every instruction set. The vector
//! types are private, so the only way to run their instructions is [`InstructionSet::run`], after
//! the processor has been asked.
//!
//! All that a kernel calls must be `#[inline(always)]` and free of closures: a function that is
//! left out of line is compiled without the instruction set, and then makes a call for every
//! instruction.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod boards;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod preview;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod register;
mod words;

pub use boards::{Boards, POINT_UNIT};
pub use words::Words;

pub(crate) use crate::search::InstructionSet;
use crate::search::Level;

/// The width of the widest vector.
pub const MAX_WIDTH: usize = 64;

/// A vector register, seen as `WIDTH` bytes or half as many words. A mask has bytes that are 0 or
/// 255.
pub trait Vector: Copy {
    const WIDTH: usize;
    /// Whether it is an array that stands in for a register.
    const IS_ARRAY: bool = false;

    fn splat(byte: u8) -> Self;
    fn load(from: &[u8]) -> Self;
    fn store(self, to: &mut [u8]);
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn unless(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    /// The mask of the equal bytes.
    fn equals(self, other: Self) -> Self;
    /// `yes` where the mask `self` is set, and `no` elsewhere.
    fn select(self, yes: Self, no: Self) -> Self;
    /// Whether the mask `self` is set anywhere.
    fn any(self) -> bool;
    /// Each byte's entry in `table`. Bytes from 16 up give unspecified values.
    fn look_up(self, table: &[u8; 16]) -> Self;

    /// A word for each byte lane, with `self` as its low byte. The order is the instruction set's
    /// own.
    fn zip(self, high: Self) -> [Self; 2];
    /// Undoes [`zip`](Self::zip) for words below 256.
    fn narrow(words: [Self; 2]) -> Self;
    /// Loads `WIDTH` words into the order of [`zip`](Self::zip).
    fn load_words(from: &[u16]) -> [Self; 2];
    fn store_words(words: [Self; 2], to: &mut [u16]);
    fn splat_word(word: u16) -> Self;
    fn add_words(self, other: Self) -> Self;
    fn max_words(self, other: Self) -> Self;
    fn equal_words(self, other: Self) -> Self;
    /// The low and high halves of the words' products.
    fn multiply_words(self, other: Self) -> [Self; 2];
}

/// Work that can run on any instruction set.
pub trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`.
    fn run<V: Vector>(self) -> Self::Output;
}

impl InstructionSet {
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.level() {
            Level::Portable => portable::run(kernel),
            // SAFETY: only `available` makes an `InstructionSet`, and it found AVX2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { avx2::run(kernel) },
            // SAFETY: only `available` makes an `InstructionSet`, and it found AVX-512 F and BW.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { avx512::run(kernel) },
            // SAFETY: only `available` makes an `InstructionSet`, and it found NEON.
            #[cfg(target_arch = "aarch64")]
            Level::Neon => unsafe { neon::run(kernel) },
        }
    }
}
