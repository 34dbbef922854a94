//! The values that an anytime solver printed on its way.

use serde::{Deserialize, Serialize};

/// The column that holds it, as JSON.
pub const TRACE_COLUMN: &str = "trace";
const MOST_POINTS: usize = 1000;

/// Pairs of seconds and value, in order of time.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace(pub Vec<(f64, f64)>);

impl Trace {
    /// Leaves out repeats. Of very many values, it keeps the first, and the last of each short
    /// stretch on a logarithmic scale of time.
    pub fn new(mut points: Vec<(f64, f64)>) -> Self {
        points.dedup_by_key(|(_, value)| *value);
        if let [(first, _), .., (last, _)] = points[..]
            && points.len() > MOST_POINTS
        {
            let width = (last / first).ln() / (MOST_POINTS - 2) as f64;
            let stretch = |&(seconds, _): &(f64, f64)| ((seconds / first).ln() / width) as usize;
            let stretches = points[1..].chunk_by(|a, b| stretch(a) == stretch(b));
            let lasts = stretches.map(|own| own[own.len() - 1]);
            points = [points[0]].into_iter().chain(lasts).collect();
        }
        let to_microseconds = |(seconds, value): (f64, f64)| ((seconds * 1e6).round() / 1e6, value);
        Self(points.into_iter().map(to_microseconds).collect())
    }

    pub fn parse(json: &str) -> Self {
        serde_json::from_str(json).unwrap_or_default()
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("numbers always serialise")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_trace_keeps_its_ends_and_its_early_values() {
        let points: Vec<_> = (1..=100_000)
            .map(|step| (f64::from(step) / 1e3, -f64::from(step)))
            .collect();
        let Trace(kept) = Trace::new(points.clone());
        assert!(kept.len() <= MOST_POINTS, "{}", kept.len());
        assert_eq!(kept[..50], points[..50]);
        assert_eq!(kept.last(), points.last());
    }
}
