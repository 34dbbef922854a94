//! The key `replicates`: arguments whose values are pooled into one variant.

use std::collections::BTreeSet;

use super::MAX_VARIANTS;
use super::program::read_args;
use super::sweep::{self, Sweep};
use super::yaml::{Fault, Node};
use crate::domain::Label;
use crate::words::{excerpt, grouped};

pub const REPLICATES: &str = "replicates";

#[derive(Clone)]
pub struct Replicates {
    pub node: Node,
    sweeps: Vec<Sweep>,
}

impl Replicates {
    /// `args` are the sweeps of the same item's other arguments.
    pub fn read(node: &Node, args: &[Sweep]) -> Result<Self, Fault> {
        let sweeps = read_args(node, REPLICATES)?;
        if !(2..=MAX_VARIANTS).contains(&sweep::combinations(&sweeps)) {
            return Err(node.fault(format!(
                "`replicates` needs from 2 to {} values, as in `{{ train_seed: [0, 1, 2] }}`; a \
                 single value goes under `args`",
                grouped(MAX_VARIANTS)
            )));
        }
        for own in &sweeps {
            let values: BTreeSet<String> = (0..own.len()).map(|index| own.get(index)).collect();
            let cause = if own.tuned().is_some() {
                "cannot be tuned, since it is under `replicates`"
            } else if args.iter().any(|other| other.name == own.name) {
                "is both an argument and under `replicates`; keep one"
            } else if (values.len() as u64) < own.len() {
                "has a value twice, which would count its luck twice"
            } else {
                continue;
            };
            return Err(node.fault(format!("`{}` {cause}", excerpt(&own.name))));
        }
        Ok(Self {
            node: node.clone(),
            sweeps,
        })
    }

    pub fn len(&self) -> u64 {
        sweep::combinations(&self.sweeps)
    }

    /// Each replicate's own label, given that of their variant.
    pub fn labels(&self, pooled: &Label) -> impl Iterator<Item = Label> {
        (0..self.len()).map(|index| {
            let mut label = pooled.clone();
            label.params.extend(sweep::combination(&self.sweeps, index));
            label
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.sweeps.iter().map(|sweep| &*sweep.name)
    }
}
