//! Learning from a game: TD(λ) on the boards just after a move.
//!
//! The last move comes first, so that one game carries news of its end all the way back.

use super::coherence::{Coherence, StepSizes};
use super::features::Features;
use super::network::{Network, Places};
use super::self_play::Transition;
use super::table::WeightTable;

/// How much of a target is the rest of the game, against the network's own value of the next board.
const LAMBDA: f32 = 0.5;
/// How many weights share a board's error.
const SHARERS: usize = size_of::<Places>() / size_of::<u32>();

/// Learns from the last moves of a game that has ended.
pub fn learn(network: &Network, coherence: &Coherence, steps: &[Transition]) {
    let fetch = |step: &Transition| {
        let places = network.fetch(step.slid);
        coherence.wide.prefetch(&places.wide);
        places
    };
    let mut upcoming = steps.last().map(fetch).unwrap_or_default();
    // The points to come after the move.
    let mut target = 0.0;
    for (index, step) in steps.iter().enumerate().rev() {
        let places = std::mem::replace(&mut upcoming, fetch(&steps[index.saturating_sub(1)]));
        let error = target - network.value(&places);
        let value = correct(&network.wide, &coherence.wide, &places.wide, error)
            + correct(&network.narrow, &coherence.narrow, &places.narrow, error);
        target = step.points + LAMBDA * target + (1.0 - LAMBDA) * value;
    }
}

/// Moves some weights by their shares of an error, and returns their sum.
#[inline(always)]
fn correct<const W: usize, const S: usize>(
    weights: &WeightTable<W>,
    sizes: &StepSizes<S>,
    places: &Features,
    error: f32,
) -> f32 {
    let mut sum = 0.0;
    for &place in places {
        let weight = weights.get(place) + sizes.next(place, error) * (error / SHARERS as f32);
        weights.set(place, weight);
        sum += weight;
    }
    sum
}
