//! A step size for each weight, by temporal coherence: the share of its past errors that did not
//! cancel.

use super::features::{Features, NARROW, Slot, WIDE};
use super::table::WeightTable;
use crate::Result;

/// A weight's past errors.
#[derive(Clone, Copy)]
pub struct Errors {
    /// Their sum.
    pub net: f32,
    /// The sum of their sizes.
    pub gross: f32,
}

pub struct Coherence {
    pub wide: StepSizes<{ 2 * WIDE }>,
    pub narrow: StepSizes<{ 2 * NARROW }>,
}

impl Coherence {
    pub fn new() -> Result<Self> {
        Ok(Self {
            wide: StepSizes(WeightTable::new()?),
            narrow: StepSizes(WeightTable::new()?),
        })
    }

    pub fn get(&self, index: usize) -> Errors {
        match Slot::of(index) {
            Slot::Wide(place) => self.wide.get(place),
            Slot::Narrow(place) => self.narrow.get(place),
        }
    }

    pub fn set(&self, index: usize, errors: Errors) {
        match Slot::of(index) {
            Slot::Wide(place) => self.wide.set(place, errors),
            Slot::Narrow(place) => self.narrow.set(place, errors),
        }
    }
}

/// The errors of one table's weights.
pub struct StepSizes<const LEN: usize>(WeightTable<LEN>);

impl<const LEN: usize> StepSizes<LEN> {
    #[inline(always)]
    fn get(&self, place: u32) -> Errors {
        Errors {
            net: self.0.get(2 * place),
            gross: self.0.get(2 * place + 1),
        }
    }

    #[inline(always)]
    fn set(&self, place: u32, Errors { net, gross }: Errors) {
        self.0.set(2 * place, net);
        self.0.set(2 * place + 1, gross);
    }

    #[inline(always)]
    pub fn prefetch(&self, places: &Features) {
        places.iter().for_each(|&place| self.0.prefetch(2 * place));
    }

    /// A weight's step size. The error counts towards its later ones.
    #[inline(always)]
    pub fn next(&self, place: u32, error: f32) -> f32 {
        let Errors { net, gross } = self.get(place);
        self.set(
            place,
            Errors {
                net: net + error,
                gross: gross + error.abs(),
            },
        );
        if gross == 0.0 { 1.0 } else { net.abs() / gross }
    }
}
