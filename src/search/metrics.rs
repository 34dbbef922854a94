//! The numbers that a solver reports of itself.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::words::excerpt;

/// Each name becomes a column.
pub const MOST_METRICS: usize = 100;
const LONGEST_NAME: usize = 100;
/// Squares and sums of such numbers still fit a float.
const LARGEST: f64 = 1e100;

/// What has been reported during one trial. The two counters are summed, and the rest averaged.
#[derive(Clone, Debug, Default)]
pub struct Metrics {
    pub generated: Option<u64>,
    pub expanded: Option<u64>,
    totals: BTreeMap<Arc<str>, Total>,
}

#[derive(Clone, Copy, Debug)]
struct Total {
    sum: f64,
    count: u64,
}

impl Metrics {
    pub fn add(&mut self, name: &str, value: f64) -> Result<(), String> {
        check_value(name, value)?;
        match name {
            "generated" => return add_count(&mut self.generated, name, value),
            "expanded" => return add_count(&mut self.expanded, name, value),
            _ => {}
        }
        if let Some(total) = self.totals.get_mut(name) {
            total.sum += value;
            total.count += 1;
            return Ok(());
        }
        check_name(name)?;
        if self.totals.len() == MOST_METRICS {
            return Err(too_many_metrics(name));
        }
        let first = Total {
            sum: value,
            count: 1,
        };
        self.totals.insert(name.into(), first);
        Ok(())
    }

    /// By name, less the counters.
    pub fn means(&self) -> BTreeMap<Arc<str>, f64> {
        let mean = |total: &Total| total.sum / total.count as f64;
        self.totals
            .iter()
            .map(|(name, total)| (Arc::clone(name), mean(total)))
            .collect()
    }
}

pub fn too_many_metrics(name: &str) -> String {
    format!(
        "`{}` passes the limit of {MOST_METRICS} metric names; each name becomes a column, so keep \
         what varies out of the names",
        excerpt(name)
    )
}

pub fn check_value(name: &str, value: f64) -> Result<(), String> {
    if value.abs() <= LARGEST {
        return Ok(());
    }
    Err(format!(
        "`{}` is {value:e}, but a metric must be a finite number, of at most {LARGEST:e}",
        excerpt(name)
    ))
}

fn check_name(name: &str) -> Result<(), String> {
    let length = name.chars().count();
    if (1..=LONGEST_NAME).contains(&length) && !name.contains(char::is_control) {
        return Ok(());
    }
    Err(format!(
        "a metric is called `{}`, but a name needs 1 to {LONGEST_NAME} printable characters",
        excerpt(name)
    ))
}

fn add_count(total: &mut Option<u64>, name: &str, value: f64) -> Result<(), String> {
    if value < 0.0 || value.fract() != 0.0 {
        return Err(format!(
            "`{name}` is {value}, but it counts nodes, so it must be a whole number from 0 up"
        ));
    }
    let sum = total.unwrap_or(0).saturating_add(value as u64);
    *total = Some(sum.min(i64::MAX as u64));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_are_summed_and_the_rest_averaged_over_the_times_that_they_were_given() {
        let mut metrics = Metrics::default();
        for (name, value) in [
            ("expanded", 3.0),
            ("depth", 1.0),
            ("expanded", 4.0),
            ("depth", 2.0),
            ("rare", -8.0),
        ] {
            metrics.add(name, value).unwrap();
        }
        assert_eq!((metrics.expanded, metrics.generated), (Some(7), None));
        let means = [("depth".into(), 1.5), ("rare".into(), -8.0)];
        assert_eq!(metrics.means(), means.into());
    }

    #[test]
    fn what_no_column_can_hold_is_refused() {
        let refusal = |name, value| Metrics::default().add(name, value).unwrap_err();
        assert!(refusal("x", f64::NAN).starts_with("`x` is NaN"));
        assert!(refusal("x", -1e300).contains("finite"));
        assert!(refusal("expanded", 0.5).contains("whole number"));
        assert!(refusal("a\nb", 1.0).contains("printable"));
        let mut metrics = Metrics::default();
        let accepted = (0..10_000).take_while(|index| metrics.add(&index.to_string(), 0.0).is_ok());
        assert_eq!(accepted.count(), MOST_METRICS);
    }
}
