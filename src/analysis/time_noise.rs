//! The noise in times that the spread of the trials does not show.
//!
//! A machine's speed drifts, so all the trials of one run are off together. That cancels only
//! between variants that took turns within the run. And games that were played as a batch share
//! one measurement.

use std::collections::BTreeMap;

use super::pairing::Pairing;
use super::{Group, Sides};
use crate::domain::StoredRow;
use crate::stats::Samples;

// These are deviations of the speed of a busy virtual machine.
/// From one run to another, however long they are.
const RUN_DEVIATION: f64 = 0.10;
/// From one batch to the next, however long they are.
const BATCH_DEVIATION: f64 = 0.07;
/// From moment to moment. It averages out over work that lasts many moments.
const MOMENT_DEVIATION: f64 = 0.16;
const MOMENT_SECONDS: f64 = 0.05;
/// Any one measurement may have lost about this many seconds to another process, if it is that
/// long.
const TIME_SLICE: f64 = 0.002;

#[derive(Clone, Copy, Debug, Default)]
pub struct TimeNoise {
    /// For each side, relative to its mean.
    pub variance: Sides<f64>,
    /// Whether the sides were timed at different moments.
    pub has_drift: bool,
    pub has_batches: bool,
}

impl TimeNoise {
    /// Readies samples of times for a test.
    pub fn added_to(self, samples: Samples) -> Samples {
        Samples {
            shared_noise_a: self.variance.a,
            shared_noise_b: self.variance.b,
            ..samples
        }
    }

    pub(super) fn of(pairing: &Pairing) -> Self {
        let rows = &pairing.rows(|row| row.outcome().is_success());
        let separation = separation(pairing.groups, rows);
        let drift = |rows: &[StoredRow]| {
            let seconds = rows.iter().map(|row| row.seconds()).sum();
            separation * (RUN_DEVIATION.powi(2) + momentary_variance(seconds))
        };
        let batches = Sides {
            a: batch_variance(&rows.a),
            b: batch_variance(&rows.b),
        };
        Self {
            variance: Sides {
                a: drift(&rows.a) + batches.a,
                b: drift(&rows.b) + batches.b,
            },
            has_drift: separation > 0.0,
            has_batches: batches != Sides::default(),
        }
    }
}

fn momentary_variance(seconds: f64) -> f64 {
    MOMENT_DEVIATION.powi(2) / (1.0 + seconds / MOMENT_SECONDS)
}

/// From 0, where the sides have equal shares of every run, to 1, where each has a run of its own.
fn separation(groups: Sides<&Group>, rows: &Sides<Vec<StoredRow>>) -> f64 {
    let mut counts = BTreeMap::<_, Sides<usize>>::new();
    // Format 1 ran the variants in a fixed order, so there not even one run is common ground.
    let moment = |group: &Group, row: StoredRow, side: char| {
        let run = group.run_of(row).map(|run| run.id.clone());
        (run, row.batch().is_none().then_some(side))
    };
    let are_alike = |x: &StoredRow, y: &StoredRow| {
        x.run() == y.run() && x.batch().is_none() == y.batch().is_none()
    };
    for alike in rows.a.chunk_by(are_alike) {
        counts.entry(moment(groups.a, alike[0], 'a')).or_default().a += alike.len();
    }
    for alike in rows.b.chunk_by(are_alike) {
        counts.entry(moment(groups.b, alike[0], 'b')).or_default().b += alike.len();
    }
    let share = |count: usize, all: &[StoredRow]| count as f64 / all.len().max(1) as f64;
    let imbalance =
        |count: &Sides<usize>| (share(count.b, &rows.b) - share(count.a, &rows.a)).powi(2);
    counts.values().map(imbalance).sum::<f64>() / 2.0
}

/// What some trials took together.
struct Batch {
    seconds: f64,
    nodes: f64,
}

impl Batch {
    fn of(rows: &[StoredRow]) -> Self {
        let nodes = |row: &StoredRow| row.expanded().unwrap_or(0).max(1) as f64;
        Self {
            seconds: rows.iter().map(|row| row.seconds()).sum(),
            nodes: rows.iter().map(nodes).sum(),
        }
    }
}

fn batch_variance(rows: &[StoredRow]) -> f64 {
    let id = |row: &StoredRow| (row.run(), row.batch());
    let mut rows: Vec<_> = rows
        .iter()
        .copied()
        .filter(|row| row.batch().is_some())
        .collect();
    rows.sort_by_key(id);
    let together = rows.chunk_by(|a, b| id(a) == id(b));
    let batches: Vec<_> = together
        .filter(|rows| rows.len() > 1)
        .map(Batch::of)
        .collect();
    if batches.is_empty() {
        return 0.0;
    }
    let Batch { seconds, nodes } = Batch::of(&rows);
    if seconds == 0.0 {
        return 0.0;
    }
    let sum_of_squares =
        |of: &dyn Fn(&Batch) -> f64| batches.iter().map(|batch| of(batch).powi(2)).sum::<f64>();
    let deviation = |batch: &Batch| BATCH_DEVIATION.max(momentary_variance(batch.seconds).sqrt());
    let assumed = sum_of_squares(&|batch| deviation(batch) * batch.seconds / seconds);
    // On a steady machine, each batch would have the same share of the time as of the nodes.
    let seen = sum_of_squares(&|batch| batch.seconds / seconds - batch.nodes / nodes);
    let interruptions = sum_of_squares(&|batch| TIME_SLICE.min(batch.seconds / 2.0) / seconds);
    assumed.max(seen * allowance_for_few(batches.len())) + interruptions
}

/// About what Student's distribution would add to a variance that is estimated from so few values.
fn allowance_for_few(count: usize) -> f64 {
    const LARGEST: f64 = 6.0;
    let count = count as f64;
    ((count + 1.5) / (count - 1.0)).powi(2).min(LARGEST)
}
