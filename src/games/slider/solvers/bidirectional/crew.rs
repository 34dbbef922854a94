//! The threads that work on one puzzle. Results and counts are the same for any number of them.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Fewer nodes than this are done before another thread has woken.
const WORTH_SHARING: usize = 2048;

pub struct Crew(Option<ThreadPool>);

impl Crew {
    /// Only the calling thread.
    pub const ALONE: &Self = &Self(None);

    /// If the threads cannot be started, the calling one does the work.
    pub fn new(threads: usize) -> Self {
        let start = || ThreadPoolBuilder::new().num_threads(threads).build().ok();
        Self(if threads > 1 { start() } else { None })
    }

    /// Itself, if so many nodes are worth sharing out.
    pub fn for_nodes(&self, nodes: usize) -> &Self {
        if nodes < WORTH_SHARING {
            Self::ALONE
        } else {
            self
        }
    }

    /// How many jobs at a time keep it busy.
    pub fn appetite(&self) -> usize {
        let pool = self.0.as_ref();
        pool.map_or(1, |pool| 4 * pool.current_num_threads())
    }

    pub fn map<J: Send, R: Send>(
        &self,
        jobs: impl IntoIterator<Item = J>,
        work: impl Fn(J) -> R + Send + Sync,
    ) -> Vec<R> {
        let Some(pool) = &self.0 else {
            return jobs.into_iter().map(work).collect();
        };
        let jobs: Vec<J> = jobs.into_iter().collect();
        pool.install(|| jobs.into_par_iter().map(work).collect())
    }
}
