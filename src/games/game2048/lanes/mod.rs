//! Many boards at once: one byte lane for each board, and one vector for each of the 16 cells.
//!
//! A [`Kernel`] is written once over [`Vector`] and compiled for every instruction set. The vector types are private,
//! so the only way to run their instructions is [`InstructionSet::run`], after the processor has been asked.
//!
//! All that a kernel calls must be `#[inline(always)]` and free of closures: a function that is left out of line is
//! compiled without the instruction set, and then makes a call for every instruction.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod boards;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod register;
mod words;

pub use boards::{Boards, POINT_UNIT};
pub use words::Words;

/// The width of the widest vector.
pub const MAX_WIDTH: usize = 64;

/// A vector register, seen as `WIDTH` bytes or half as many words. A mask has bytes that are 0 or 255.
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

    /// A word for each byte lane, with `self` as its low byte. The order is the instruction set's own.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet(Level);

impl InstructionSet {
    /// Those that this processor has, narrowest first.
    pub fn available() -> Vec<Self> {
        let levels = [
            (Level::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (
                Level::Avx512,
                is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw"),
            ),
            #[cfg(target_arch = "aarch64")]
            (Level::Neon, std::arch::is_aarch64_feature_detected!("neon")),
        ];
        levels
            .into_iter()
            .filter(|&(_, present)| present)
            .map(|(level, _)| Self(level))
            .collect()
    }

    /// The one that `HARNESS_SIMD` names, or else the widest.
    pub fn chosen() -> Result<Self, String> {
        let available = Self::available();
        let asked = std::env::var("HARNESS_SIMD").unwrap_or_default();
        let is_wanted = |set: &&Self| asked.is_empty() || set.name().eq_ignore_ascii_case(&asked);
        available.iter().rfind(is_wanted).copied().ok_or_else(|| {
            let names: Vec<&str> = available.iter().map(|set| set.name()).collect();
            format!(
                "HARNESS_SIMD is `{asked}`, but this processor has only {}",
                names.join(", ")
            )
        })
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512",
            #[cfg(target_arch = "aarch64")]
            Level::Neon => "neon",
        }
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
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
