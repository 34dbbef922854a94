//! A large array of floats that threads share without locks.

use std::sync::atomic::{AtomicU32, Ordering};

use memmap2::MmapRaw;

use super::features::Features;
use crate::Result;
use crate::games::game2048::solvers::memory;

/// `LEN` floats, all 0 at first. Two threads that add to one at once may lose an update, which
/// learning shrugs off.
pub struct WeightTable<const LEN: usize>(MmapRaw);

impl<const LEN: usize> WeightTable<LEN> {
    pub fn new() -> Result<Self> {
        Ok(Self(memory::zeroed(LEN * size_of::<AtomicU32>())?.into()))
    }

    #[inline(always)]
    fn cell(&self, index: u32) -> &AtomicU32 {
        // SAFETY: the mapping is aligned to a page, holds `LEN` zeroed words, lives as long as
        // `self`, and is only ever reached through these atomics.
        let cells = unsafe { &*self.0.as_mut_ptr().cast::<[AtomicU32; LEN]>() };
        &cells[index as usize % LEN]
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> f32 {
        f32::from_bits(self.cell(index).load(Ordering::Relaxed))
    }

    #[inline(always)]
    pub fn set(&self, index: u32, value: f32) {
        self.cell(index).store(value.to_bits(), Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn prefetch(&self, index: u32) {
        crate::search::prefetch(self.cell(index));
    }

    /// Starts some floats on their way from memory, and hands their indices back.
    #[inline(always)]
    pub fn fetch(&self, indices: Features) -> Features {
        indices.iter().for_each(|&index| self.prefetch(index));
        indices
    }

    #[inline(always)]
    pub fn sum(&self, indices: &Features) -> f32 {
        // Four running sums, so that each addition need not wait for the last.
        let mut sums = [0.0; 4];
        for (count, &index) in indices.iter().enumerate() {
            sums[count % 4] += self.get(index);
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }
}
