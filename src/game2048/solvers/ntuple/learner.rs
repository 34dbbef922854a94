//! Learning from a game: TD(λ) on the boards just after a move, with a step size for each weight.
//!
//! The last move comes first, so that one game carries news of its end all the way back. Each weight's step follows
//! its temporal coherence: the share of its past errors that did not cancel.

use super::features::{Features, NARROW, WIDE};
use super::network::{Network, Places};
use super::self_play::Step;
use super::table::Table;
use crate::Result;

/// How much of a target is the rest of the game, against the network's own value of the next board.
const LAMBDA: f32 = 0.5;
/// How many weights share a board's error.
const SHARERS: usize = size_of::<Places>() / size_of::<u32>();

pub struct Learner<'a> {
    network: &'a Network,
    wide: Coherence<{ 2 * WIDE }>,
    narrow: Coherence<{ 2 * NARROW }>,
}

impl<'a> Learner<'a> {
    pub fn new(network: &'a Network) -> Result<Self> {
        Ok(Self { network, wide: Coherence(Table::new()?), narrow: Coherence(Table::new()?) })
    }

    /// Learns from the last moves of a game that has ended.
    pub fn learn(&self, trail: &[Step]) {
        let fetch = |step: &Step| {
            let places = self.network.fetch(step.slid);
            self.wide.0.fetch(places.wide.map(|place| 2 * place));
            places
        };
        let mut upcoming = trail.last().map(fetch).unwrap_or_default();
        // The points to come after the move.
        let mut target = 0.0;
        for (index, step) in trail.iter().enumerate().rev() {
            let places = std::mem::replace(&mut upcoming, fetch(&trail[index.saturating_sub(1)]));
            let error = target - self.network.value(&places);
            let value = self.wide.correct(&self.network.wide, &places.wide, error)
                + self.narrow.correct(&self.network.narrow, &places.narrow, error);
            target = step.points + LAMBDA * target + (1.0 - LAMBDA) * value;
        }
    }
}

/// For each weight of a table, the sum of its errors and the sum of their sizes.
struct Coherence<const LEN: usize>(Table<LEN>);

impl<const LEN: usize> Coherence<LEN> {
    /// Moves some weights by their shares of an error, and returns their sum.
    #[inline(always)]
    fn correct<const WEIGHTS: usize>(&self, weights: &Table<WEIGHTS>, places: &Features, error: f32) -> f32 {
        let mut sum = 0.0;
        for &place in places {
            let (net, gross) = (self.0.get(2 * place), self.0.get(2 * place + 1));
            self.0.set(2 * place, net + error);
            self.0.set(2 * place + 1, gross + error.abs());
            let step = if gross == 0.0 { 1.0 } else { net.abs() / gross };
            let weight = weights.get(place) + step * (error / SHARERS as f32);
            weights.set(place, weight);
            sum += weight;
        }
        sum
    }
}
