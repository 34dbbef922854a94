//! Running the endings' kernels with the instructions that this processor has.

/// Plain code that is compiled once for each kind of processor. `run` and all that it calls must be
/// inlined, or they lose the vector instructions.
pub trait Work {
    type Output;

    fn run(self, processor: impl Processor) -> Self::Output;
}

pub trait Processor: Copy {
    /// The bits of `word` that are set in `mask`, packed at the low end.
    fn extract(self, word: u64, mask: u64) -> u64;
}

#[derive(Clone, Copy)]
pub struct Plain;

impl Processor for Plain {
    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        let (mut left, mut packed) = (word & mask, 0);
        while left != 0 {
            let below = (left & left.wrapping_neg()) - 1;
            packed |= 1 << (mask & below).count_ones();
            left &= left - 1;
        }
        packed
    }
}

pub fn on_this_processor<W: Work>(work: W) -> W::Output {
    #[cfg(target_arch = "x86_64")]
    if *x86::IS_AVAILABLE {
        // SAFETY: the processor has these instructions.
        return unsafe { x86::run(work) };
    }
    work.run(Plain)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::sync::LazyLock;

    use super::{Processor, Work};
    use crate::search::{InstructionSet, Level};

    pub static IS_AVAILABLE: LazyLock<bool> = LazyLock::new(|| {
        InstructionSet::chosen().is_ok_and(|set| set.level() != Level::Portable)
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
    });

    /// Only [`run`] makes one.
    #[derive(Clone, Copy)]
    struct Bmi2;

    impl Processor for Bmi2 {
        #[inline(always)]
        fn extract(self, word: u64, mask: u64) -> u64 {
            // SAFETY: there is a `Bmi2` only where the processor has it.
            unsafe { std::arch::x86_64::_pext_u64(word, mask) }
        }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2")]
    pub fn run<W: Work>(work: W) -> W::Output {
        work.run(Bmi2)
    }
}
