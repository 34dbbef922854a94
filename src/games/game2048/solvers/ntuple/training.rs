//! A training: threads that play and learn on shared weights.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::curve::{self, CurvePoint};
use super::file::Weights;
use super::learner::learn;
use super::self_play;
use crate::Cancel;
use crate::search::SPREAD;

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
) {
    let (started, earlier_games, handed_out) = (
        Instant::now(),
        curve::games(&weights.curve),
        AtomicU64::new(0),
    );
    let share_done = |games: u64| match goal {
        Goal::Games(wanted) => games as f64 / wanted as f64,
        Goal::Time(allowed) => started.elapsed().div_duration_f64(allowed),
    };
    let (network, coherence, points) = (&weights.network, &weights.coherence, &mut weights.curve);
    let first_seed = seed.wrapping_mul(SPREAD).wrapping_add(earlier_games);
    let play = |scores: mpsc::Sender<u64>| {
        let numbers = std::iter::repeat_with(|| handed_out.fetch_add(1, Ordering::Relaxed));
        for number in
            numbers.take_while(|&number| share_done(number) < 1.0 && !cancel.is_cancelled())
        {
            let seed = FIRST_SEED | first_seed.wrapping_add(number);
            let _ = scores.send(self_play::play(network, seed, |trail| {
                learn(network, coherence, trail)
            }));
        }
    };

    std::thread::scope(|scope| {
        let (sender, scores) = mpsc::channel();
        for sender in vec![sender; threads] {
            scope.spawn(|| play(sender));
        }
        let mut stretch = Vec::new();
        for (games, score) in (1..).zip(scores) {
            stretch.push(score);
            if stretch.len() >= curve::next_stretch(points) {
                curve::extend(points, &std::mem::take(&mut stretch));
                watch(share_done(games).min(1.0), &points[points.len() - 1]);
            }
        }
        curve::extend(points, &stretch);
    });
}
