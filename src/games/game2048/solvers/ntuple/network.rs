//! A weight for every feature: in two tables for learning, and folded into one for play.

use super::features::{self, Features, NARROW, Slot, WIDE};
use super::table::WeightTable;
use crate::Result;
use crate::games::game2048::solvers::nibbles::Nibbles;

pub const WEIGHTS: usize = WIDE + NARROW;

pub struct Network {
    pub wide: WeightTable<WIDE>,
    pub narrow: WeightTable<NARROW>,
}

/// Where a board's weights lie in each table.
#[derive(Clone, Copy, Default)]
pub struct Places {
    pub wide: Features,
    pub narrow: Features,
}

impl Network {
    pub fn new() -> Result<Self> {
        Ok(Self {
            wide: WeightTable::new()?,
            narrow: WeightTable::new()?,
        })
    }

    #[inline]
    pub fn get(&self, index: usize) -> f32 {
        match Slot::of(index) {
            Slot::Wide(place) => self.wide.get(place),
            Slot::Narrow(place) => self.narrow.get(place),
        }
    }

    #[inline]
    pub fn set(&self, index: usize, weight: f32) {
        match Slot::of(index) {
            Slot::Wide(place) => self.wide.set(place, weight),
            Slot::Narrow(place) => self.narrow.set(place, weight),
        }
    }

    /// Finds a board's weights, and starts them on their way from memory.
    #[inline(always)]
    pub fn fetch(&self, board: Nibbles) -> Places {
        let wide = features::wide(board);
        Places {
            wide: self.wide.fetch(wide.map(features::place)),
            narrow: wide.map(features::narrow),
        }
    }

    #[inline(always)]
    pub fn value(&self, places: &Places) -> f32 {
        self.wide.sum(&places.wide) + self.narrow.sum(&places.narrow)
    }

    /// Adds each narrow weight to the wide ones that contain it.
    pub fn fold(self) -> Folded {
        for place in 0..WIDE as u32 {
            let narrow = self.narrow.get(features::narrow(features::place(place)));
            // A page that is never written takes no memory.
            if narrow != 0.0 {
                self.wide.set(place, self.wide.get(place) + narrow);
            }
        }
        Folded(self.wide)
    }
}

/// A network that gives the same values for half the look-ups, but can learn no more.
pub struct Folded(WeightTable<WIDE>);

impl Folded {
    #[inline(always)]
    pub fn fetch(&self, board: Nibbles) -> Features {
        self.0.fetch(features::wide(board).map(features::place))
    }

    #[inline(always)]
    pub fn value(&self, places: &Features) -> f32 {
        self.0.sum(places)
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn both_forms_give_the_sum_of_the_weights() {
        let (network, mut random) = (Network::new().unwrap(), ChaCha8Rng::seed_from_u64(2048));
        let boards: Vec<_> = (0..500).map(|_| Nibbles(random.next_u64())).collect();
        let indices = |&board: &Nibbles| {
            features::wide(board)
                .into_iter()
                .flat_map(|wide| [wide as usize, WIDE + features::narrow(wide) as usize])
        };
        // Small whole numbers add up exactly in any order.
        let weight = |index: usize| (index % 1009) as f32;
        boards
            .iter()
            .flat_map(indices)
            .for_each(|index| network.set(index, weight(index)));
        let expected: Vec<_> = boards
            .iter()
            .map(|board| indices(board).map(weight).sum::<f32>())
            .collect();

        assert!(
            boards
                .iter()
                .flat_map(indices)
                .all(|index| network.get(index) == weight(index))
        );
        assert_eq!(
            boards
                .iter()
                .map(|&board| network.value(&network.fetch(board)))
                .collect::<Vec<_>>(),
            expected
        );
        let folded = network.fold();
        assert_eq!(
            boards
                .iter()
                .map(|&board| folded.value(&folded.fetch(board)))
                .collect::<Vec<_>>(),
            expected
        );
    }
}
