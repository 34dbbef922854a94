//! The vector instructions that this processor has.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// An instruction set that this processor has. Unsafe code relies on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet(Level);

impl InstructionSet {
    /// Those that this processor has, narrowest first.
    pub fn available() -> Vec<Self> {
        let mut sets = vec![Self(Level::Portable)];
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            sets.push(Self(Level::Avx2));
        }
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw") {
            sets.push(Self(Level::Avx512));
        }
        #[cfg(target_arch = "aarch64")]
        if std::arch::is_aarch64_feature_detected!("neon") {
            sets.push(Self(Level::Neon));
        }
        sets
    }

    /// The one that `HARNESS_SIMD` names, or else the widest.
    pub fn chosen() -> Result<Self, String> {
        let available = Self::available();
        let asked = std::env::var("HARNESS_SIMD").unwrap_or_default();
        let is_wanted = |set: &&Self| asked.is_empty() || set.name().eq_ignore_ascii_case(&asked);
        available.iter().rfind(is_wanted).copied().ok_or_else(|| {
            let names = available
                .iter()
                .map(|set| set.name())
                .collect::<Vec<_>>()
                .join(", ");
            format!("HARNESS_SIMD is `{asked}`, but this processor has only {names}")
        })
    }

    pub fn level(self) -> Level {
        self.0
    }

    pub fn name(self) -> &'static str {
        match self.level() {
            Level::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512",
            #[cfg(target_arch = "aarch64")]
            Level::Neon => "neon",
        }
    }
}
