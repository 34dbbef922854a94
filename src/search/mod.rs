//! What every solver is handed: limits, cancelling, counters and parameter descriptions.

mod actions;
mod clock;
mod context;
mod direction;
mod instructions;
pub(crate) mod metrics;
mod params;

pub(crate) use actions::ActionOrder;
pub(crate) use clock::{Clock, Stopwatch, Times};
pub use context::{Cancel, Context, Stop};
pub(crate) use context::{Counters, Limits};
pub use direction::Direction;
pub(crate) use instructions::{InstructionSet, Level};
pub(crate) use metrics::Metrics;
pub(crate) use params::{Allowed, ParamValue};
pub use params::{Description, Param, Params};

/// 2^64 over the golden ratio. Multiplying by it spreads every bit over the high ones. Stored games
/// depend on it.
pub(crate) const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// Asks the processor to start loading `place`, so that several cache misses overlap.
#[inline(always)]
pub(crate) fn prefetch<T>(place: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch changes no memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(place).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes no memory, register or flag.
    unsafe {
        std::arch::asm!(
            "prfm pldl1keep, [{}]",
            in(reg) place,
            options(nostack, readonly, preserves_flags)
        );
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = place;
}
