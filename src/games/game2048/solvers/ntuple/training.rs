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

#[derive(Clone, Copy, Debug)]
pub struct Training {
    pub goal: Goal,
    pub threads: usize,
    /// Chooses the games. On one thread, equal seeds and games give equal weights.
    pub seed: u64,
}

impl Training {
    /// Trains until the goal is met or `cancel` is set. `watch` is told the share that is done with
    /// each new point of the learning curve.
    pub fn run(
        self,
        weights: &mut Weights,
        cancel: &Cancel,
        mut watch: impl FnMut(f64, &CurvePoint),
    ) {
        let Weights {
            network,
            coherence,
            curve: points,
        } = weights;
        let started = Instant::now();
        let share_done = |games: u64| match self.goal {
            Goal::Games(wanted) => games as f64 / wanted as f64,
            Goal::Time(allowed) => started.elapsed().div_duration_f64(allowed),
        };
        let first_seed = self
            .seed
            .wrapping_mul(SPREAD)
            .wrapping_add(curve::games(points));
        let games_begun = AtomicU64::new(0);
        let play = |scores: mpsc::Sender<u64>| loop {
            let number = games_begun.fetch_add(1, Ordering::Relaxed);
            if share_done(number) >= 1.0 || cancel.is_cancelled() {
                return;
            }
            let seed = FIRST_SEED | first_seed.wrapping_add(number);
            let score = self_play::play(network, seed, |steps| learn(network, coherence, steps));
            let _ = scores.send(score);
        };

        std::thread::scope(|scope| {
            let (sender, scores) = mpsc::channel();
            for sender in vec![sender; self.threads] {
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
}
