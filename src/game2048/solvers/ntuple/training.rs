//! A training: threads that play and learn on shared weights, and the curve of their scores.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::file::{CurvePoint, Weights};
use super::learner::Learner;
use super::self_play;
use crate::search::SPREAD;
use crate::{Cancel, Result};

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
    let (network, curve) = (&weights.network, &mut weights.curve);
    let learner = Learner::new(network)?;
    let first_seed = seed.wrapping_mul(SPREAD).wrapping_add(earlier_games);
    let play = |scores: mpsc::Sender<u64>| {
        let numbers = std::iter::repeat_with(|| handed_out.fetch_add(1, Ordering::Relaxed));
        for number in numbers.take_while(|&number| share_done(number) < 1.0 && !cancel.is_cancelled()) {
            let seed = FIRST_SEED | first_seed.wrapping_add(number);
            let _ = scores.send(self_play::play(network, seed, |trail| learner.learn(trail)));
        }
    };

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
