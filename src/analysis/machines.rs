//! Whether the times of some runs can be compared.

use crate::store::Run;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MixedMachines {
    /// Or instruction sets.
    pub processors: bool,
    pub builds: bool,
}

impl MixedMachines {
    pub fn among<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Self {
        let mut mixed = Self::default();
        for [a, b] in Vec::from_iter(runs).array_windows() {
            mixed.processors |=
                a.processor != b.processor || a.instruction_set != b.instruction_set;
            mixed.builds |= a.build != b.build;
        }
        mixed
    }
}
