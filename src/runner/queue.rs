//! Trials in bundles that one thread takes at a time, and the order in which it takes them.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use super::jobs::JobSource;
use crate::external;

pub struct Job<'a> {
    pub source: &'a dyn JobSource,
    /// Among the source's inputs.
    pub inputs: Range<usize>,
}

/// All the jobs of some trials, in the order in which to take them.
///
/// That goes by the share of each variant's likely cost that comes before a job. So all variants
/// move along at one pace, which is what makes the time left predictable. Among jobs that are equally
/// far along, the order is random. What one job leaves behind, such as cold caches, then favours no
/// variant.
pub fn in_order<'a>(all: &'a [Box<dyn JobSource + '_>], threads: usize) -> Vec<Job<'a>> {
    // Were too many lasting programs to take turns, each trial would have to load its own.
    let lasting = all.iter().filter(|source| source.lasts()).count();
    let is_crowded = lasting.saturating_sub(1) * threads > external::most_idle();
    let random = RandomState::new();
    let mut drawn = Vec::new();
    for source in all {
        let batch_size = if is_crowded && source.lasts() {
            usize::MAX
        } else {
            source.batch_size()
        };
        let busy_threads = (source.len() / source.least_batch_size()).clamp(1, threads);
        let job_size = batch_size.min(source.len().div_ceil(busy_threads)).max(1);
        let mut position = 0.0;
        for first in (0..source.len()).step_by(job_size) {
            let inputs = first..source.len().min(first + job_size);
            let share: f64 = inputs.clone().map(|input| source.share(input)).sum();
            drawn.push((
                position,
                random.hash_one(drawn.len()),
                Job {
                    source: &**source,
                    inputs,
                },
            ));
            position += share;
        }
    }
    drawn.sort_unstable_by(|(a, a_lot, _), (b, b_lot, _)| {
        f64::total_cmp(a, b).then(a_lot.cmp(b_lot))
    });
    drawn.into_iter().map(|(_, _, job)| job).collect()
}
