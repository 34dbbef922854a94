//! How much memory a family of processes holds.
//!
//! Resident memory is watched rather than address space capped, because Java, Go and NumPy reserve
//! far more than they touch and would not start under a cap.

use std::fs;

/// The resident bytes of all descendants of a process. Without Linux's `/proc` it is 0.
pub fn of_descendants(process: u32) -> u64 {
    let threads = fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let lists: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    let children = lists
        .split_whitespace()
        .filter_map(|number| number.parse().ok());
    children
        .map(|child| resident(child).unwrap_or(0) + of_descendants(child))
        .sum()
}

fn resident(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?
        .split_whitespace()
        .next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}
