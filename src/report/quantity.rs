//! A figure that each variant has, for plots.

use std::collections::HashMap;

use crate::analysis::Group;
use crate::stats::{Interval, Summary};

#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<Interval>,
}

impl From<Summary> for Estimate {
    fn from(summary: Summary) -> Self {
        Self {
            value: summary.mean,
            interval: summary.interval(),
        }
    }
}

pub struct Quantity {
    /// Ends the names of its plots' files.
    pub key: &'static str,
    /// For an axis.
    pub name: String,
    pub higher_is_better: bool,
    /// By each variant's label.
    pub estimates: HashMap<String, Estimate>,
}

impl Quantity {
    pub fn of(&self, group: &Group) -> Option<Estimate> {
        self.estimates.get(group.label()).copied()
    }
}
