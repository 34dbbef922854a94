//! What a report may spend on replays and samples.
//!
//! The work is estimated from the rows and never timed, so the same results give the same report.

use crate::domain::StoredTable;

/// Of the trials' own CPU time. The promise is 5%, and estimates can be off.
const SHARE: f64 = 0.04;

/// For each game's replays.
const BYTES: usize = 400_000;

pub struct Allowance {
    pub seconds: f64,
    bytes: usize,
}

impl Allowance {
    /// It has `least_seconds`, however quick they were.
    pub fn for_trials(table: &StoredTable, least_seconds: f64) -> Self {
        let cpu_seconds: f64 = table.rows().map(|row| row.cpu_seconds()).sum();
        Self::of_seconds((SHARE * cpu_seconds).max(least_seconds))
    }

    pub fn of_seconds(seconds: f64) -> Self {
        Self {
            seconds,
            bytes: BYTES,
        }
    }

    /// Returns whether so much was left. If not, it takes nothing.
    pub fn take_seconds(&mut self, seconds: f64) -> bool {
        let is_covered = seconds <= self.seconds;
        if is_covered {
            self.seconds -= seconds;
        }
        is_covered
    }

    /// The same for room on the page.
    pub fn take_bytes(&mut self, bytes: usize) -> bool {
        let left = self.bytes.checked_sub(bytes);
        self.bytes = left.unwrap_or(self.bytes);
        left.is_some()
    }
}
