//! Running a kernel with the vector instructions that this processor has.

/// The kernel is compiled once for each kind of processor. It must be marked `#[inline(always)]`,
/// and so must what it calls, or that loses the vector instructions.
pub fn on_this_processor<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if *x86::IS_AVAILABLE {
        // SAFETY: the processor has these instructions.
        return unsafe { x86::run(kernel) };
    }
    kernel()
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::sync::LazyLock;

    use crate::search::{InstructionSet, Level};

    pub static IS_AVAILABLE: LazyLock<bool> = LazyLock::new(|| {
        InstructionSet::chosen().is_ok_and(|set| set.level() != Level::Portable)
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
    });

    #[target_feature(enable = "avx2,bmi1,bmi2")]
    pub fn run<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }
}
