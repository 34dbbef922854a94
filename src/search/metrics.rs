//! The numbers that a solver reports of itself. One that no column can hold is left out, and costs
//! the trial nothing else.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::words::excerpt;

/// Each name becomes a column.
pub const MOST_METRICS: usize = 100;
/// Squares and sums of such numbers still fit a float.
pub const LARGEST: f64 = 1e100;
const LONGEST_NAME: usize = 100;
/// These are summed into columns of their own. Any other name is averaged.
const COUNTERS: [&str; 2] = ["generated", "expanded"];

/// What has been reported during one trial.
#[derive(Clone, Debug, Default)]
pub struct Metrics {
    /// Says why the first metric that was left out is.
    pub warning: Option<String>,
    /// `None` once a value was unfit, since the other values alone would mislead.
    totals: BTreeMap<Arc<str>, Option<Total>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Total {
    sum: f64,
    count: u64,
}

impl Metrics {
    pub fn add(&mut self, name: &str, value: f64) {
        if !self.totals.contains_key(name) {
            if let Err(cause) = self.check_new_name(name) {
                return self.warn(name, cause);
            }
            self.totals.insert(name.into(), Some(Total::default()));
        }
        let total = self.totals.get_mut(name).expect("it was just inserted");
        match (check_value(name, value), total) {
            (Ok(()), Some(total)) => {
                total.sum += value;
                total.count += 1;
            }
            (Ok(()), None) => {}
            (Err(cause), total) => {
                *total = None;
                self.warn(name, cause);
            }
        }
    }

    /// The sum of `generated` or `expanded`.
    pub fn counter(&self, name: &str) -> Option<u64> {
        let total = (*self.totals.get(name)?)?;
        Some((total.sum as i64).cast_unsigned())
    }

    /// By name, less the counters.
    pub fn means(&self) -> BTreeMap<Arc<str>, f64> {
        let mut means = BTreeMap::new();
        for (name, total) in &self.totals {
            if let Some(total) = total.filter(|_| !is_counter(name)) {
                means.insert(Arc::clone(name), total.sum / total.count as f64);
            }
        }
        means
    }

    fn check_new_name(&self, name: &str) -> Result<(), &'static str> {
        let length = name.chars().count();
        if !(1..=LONGEST_NAME).contains(&length) || name.contains(char::is_control) {
            return Err("a name needs 1 to 100 printable characters");
        }
        let counters = COUNTERS
            .iter()
            .filter(|&&own| self.totals.contains_key(own));
        if !is_counter(name) && self.totals.len() - counters.count() == MOST_METRICS {
            return Err(TOO_MANY);
        }
        Ok(())
    }

    fn warn(&mut self, name: &str, cause: &str) {
        self.warning.get_or_insert_with(|| left_out(name, cause));
    }
}

pub const TOO_MANY: &str = "it passes the limit of 100 metric names; each name becomes a column, \
    so keep what varies out of the names";

pub fn left_out(name: &str, cause: &str) -> String {
    format!("the metric `{}` is left out, since {cause}", excerpt(name))
}

fn is_counter(name: &str) -> bool {
    COUNTERS.contains(&name)
}

fn check_value(name: &str, value: f64) -> Result<(), &'static str> {
    if value.is_nan() || value.abs() > LARGEST {
        Err("it is no finite number of at most 1e100")
    } else if is_counter(name) && (value < 0.0 || value.fract() != 0.0) {
        Err("it counts nodes, and is no whole number from 0 up")
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(reports: &[(&str, f64)]) -> Metrics {
        let mut metrics = Metrics::default();
        for &(name, value) in reports {
            metrics.add(name, value);
        }
        metrics
    }

    #[test]
    fn counters_are_summed_and_the_rest_averaged_over_the_times_that_they_were_given() {
        let metrics = of(&[
            ("expanded", 3.0),
            ("depth", 1.0),
            ("expanded", 4.0),
            ("depth", 2.0),
            ("rare", -8.0),
        ]);
        assert_eq!(COUNTERS.map(|name| metrics.counter(name)), [None, Some(7)]);
        let means = [("depth".into(), 1.5), ("rare".into(), -8.0)];
        assert_eq!((metrics.means(), metrics.warning), (means.into(), None));
    }

    #[test]
    fn what_no_column_can_hold_costs_only_that_metric() {
        for (name, value, cause) in [
            ("x", f64::NAN, "finite"),
            ("x", -1e300, "finite"),
            ("expanded", 0.5, "whole number"),
            ("a\nb", 1.0, "printable"),
        ] {
            let metrics = of(&[(name, 1.0), (name, value), (name, 1.0), ("sound", 2.0)]);
            assert_eq!(metrics.means(), [("sound".into(), 2.0)].into());
            assert_eq!(metrics.counter("expanded"), None);
            assert!(metrics.warning.unwrap().contains(cause));
        }
        let mut metrics = of(&[("expanded", 1.0)]);
        for index in 0..10_000 {
            metrics.add(&index.to_string(), 0.0);
        }
        assert_eq!(metrics.means().len(), MOST_METRICS);
    }
}
