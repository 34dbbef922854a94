//! Learning by self-play: TD(λ) on the boards just after a move, with a step size for each weight.
//!
//! A game is played greedily and then learned from, last move first, so that one game carries news of its end all
//! the way back. Each weight's step follows its temporal coherence: the share of its past errors that did not cancel.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::file::{CurvePoint, Weights};
use super::network::{FEATURES, Features, Network, WEIGHTS};
use super::table::Table;
use crate::game2048::Game;
use crate::game2048::solvers::nibbles::{MOVES, Nibbles};
use crate::{Cancel, Direction, Result};

/// How much of a target is the rest of the game, against the network's own value of the next board.
const LAMBDA: f32 = 0.5;
/// Training games have seeds from here up, which no experiment can use.
const FIRST_SEED: u64 = 1 << 63;

/// When training ends.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    Games(u64),
    Time(Duration),
}

/// Trains until the goal is met or `cancel` is set. On one thread, equal seeds and games give equal weights.
/// `watch` is told the share that is done with each new point of the learning curve.
pub fn train(
    weights: &mut Weights,
    goal: Goal,
    (threads, seed): (usize, u64),
    cancel: &Cancel,
    mut watch: impl FnMut(f64, &CurvePoint),
) -> Result<()> {
    let (started, earlier_games, handed_out) = (Instant::now(), weights.games(), AtomicU64::new(0));
    let share_done = |games: u64| match goal {
        Goal::Games(wanted) => games as f64 / wanted as f64,
        Goal::Time(allowed) => started.elapsed().div_duration_f64(allowed),
    };
    let learner = Learner { network: &weights.network, coherence: Table::new()? };
    let first_seed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(earlier_games);
    let play = |scores: mpsc::Sender<u64>| {
        let mut trail = Vec::new();
        let numbers = std::iter::repeat_with(|| handed_out.fetch_add(1, Ordering::Relaxed));
        for number in numbers.take_while(|&number| share_done(number) < 1.0 && !cancel.is_cancelled()) {
            let score = learner.play(FIRST_SEED | first_seed.wrapping_add(number), &mut trail);
            learner.learn(&trail);
            let _ = scores.send(score);
        }
    };
    let curve = &mut weights.curve;
    std::thread::scope(|scope| {
        let (sender, scores) = mpsc::channel();
        for sender in vec![sender; threads] {
            scope.spawn(|| play(sender));
        }
        let (mut games, mut stretch) = (0, Vec::new());
        let point = |games: u64, stretch: &[u64]| CurvePoint {
            games: earlier_games + games,
            mean_score: stretch.iter().sum::<u64>() as f64 / stretch.len() as f64,
        };
        for score in scores {
            games += 1;
            stretch.push(score);
            // Stretches grow with the games played, so that a curve of any length has a few hundred points.
            if stretch.len() as u64 >= ((earlier_games + games) / 40).clamp(50, 10_000) {
                curve.push(point(games, &std::mem::take(&mut stretch)));
                watch(share_done(games).min(1.0), &curve[curve.len() - 1]);
            }
        }
        curve.extend((!stretch.is_empty()).then(|| point(games, &stretch)));
    });
    Ok(())
}

/// A move of a game that is to be learned from.
struct Step {
    features: Features,
    points: f32,
}

struct Learner<'a> {
    network: &'a Network,
    /// For each weight, the sum of its errors and the sum of their sizes.
    coherence: Table<{ 2 * WEIGHTS }>,
}

impl Learner<'_> {
    /// Plays a game greedily, keeps its moves in `trail` and returns its score.
    fn play(&self, seed: u64, trail: &mut Vec<Step>) -> u64 {
        let mut game = Game::new(seed);
        trail.clear();
        loop {
            let options = MOVES
                .all(Nibbles::like(game.board()))
                .map(|legal| legal.map(|(board, points)| Step { features: self.network.fetch(board), points }));
            let worth = |index: usize| {
                options[index].as_ref().map(|step| (index, step.points + self.network.value(&step.features)))
            };
            match (0..4).filter_map(worth).max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((best, _)) if game.play(Direction::ALL[best]) => {
                    trail.extend(options.into_iter().nth(best).flatten())
                }
                _ => return game.score(),
            }
        }
    }

    fn learn(&self, trail: &[Step]) {
        /// How many steps early a step's weights are fetched.
        const AHEAD: usize = 2;
        // The points to come after the last move.
        let mut target = 0.0;
        for (index, step) in trail.iter().enumerate().rev() {
            for &feature in &trail[index.saturating_sub(AHEAD)].features {
                self.network.weights.prefetch(feature as usize);
                self.coherence.prefetch(2 * feature as usize);
            }
            let error = target - self.network.value(&step.features);
            let value = step.features.iter().map(|&feature| self.correct(feature as usize, error)).sum::<f32>();
            target = step.points + LAMBDA * target + (1.0 - LAMBDA) * value;
        }
    }

    /// Moves a weight by its share of an error, and returns it.
    #[inline(always)]
    fn correct(&self, feature: usize, error: f32) -> f32 {
        let (net, gross) = (self.coherence.get(2 * feature), self.coherence.get(2 * feature + 1));
        self.coherence.set(2 * feature, net + error);
        self.coherence.set(2 * feature + 1, gross + error.abs());
        let step = if gross == 0.0 { 1.0 } else { net.abs() / gross };
        let weight = self.network.weights.get(feature) + step * (error / FEATURES as f32);
        self.network.weights.set(feature, weight);
        weight
    }
}
