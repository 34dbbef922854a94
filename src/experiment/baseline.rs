//! `baseline`: the program that each of the others is checked against.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::program::FIXED_PARAMS;
use super::settings::read_margin;
use super::{Content, Fault, Node, VariantSpec};
use crate::stats::Margin;
use crate::words::{excerpt, mean_the_same, suggest};

const DEFAULT_MARGIN: Margin = Margin::Percent(15.0);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    /// What its variants' labels start with.
    pub name: String,
    pub margin: Margin,
}

impl Baseline {
    /// Fails unless each other program has something to be compared with.
    pub(super) fn read(node: &Node, specs: &[&VariantSpec]) -> Result<Self, Fault> {
        let (mut name, mut margin) = (Some(node), None);
        if let Content::Map(_) = node.content {
            let mut fields = node.fields("`baseline`")?;
            (name, margin) = (fields.take("name"), fields.take("margin"));
            fields.finish("`baseline`")?;
        }
        let name = name
            .ok_or_else(|| node.fault("`baseline` needs `name`"))?
            .text("baseline")?
            .trim();
        let baseline = Self {
            name: name.into(),
            margin: margin.map_or(Ok(DEFAULT_MARGIN), |node| read_margin(node, "margin"))?,
        };
        baseline.check(specs).map_err(|cause| node.fault(cause))?;
        Ok(baseline)
    }

    fn check(&self, specs: &[&VariantSpec]) -> Result<(), String> {
        let (own, others): (Vec<_>, Vec<_>) = specs
            .iter()
            .copied()
            .partition(|spec| spec.name == self.name);
        let mut unmatched: BTreeSet<_> = others.iter().map(|spec| spec.name.as_str()).collect();
        if own.is_empty() {
            let cure = suggest(&self.name, unmatched);
            return Err(format!(
                "no item has the name `{}`; {cure}",
                excerpt(&self.name)
            ));
        }
        let counterparts = Counterparts::new(&own);
        for spec in others {
            match counterparts.of(spec)[..] {
                [] => {}
                [_] => drop(unmatched.remove(spec.name.as_str())),
                [first, second, ..] => {
                    return Err(format!(
                        "{} could be compared with {} or with {}; give it each parameter that the \
                         baseline sweeps",
                        spec.label, own[first].label, own[second].label
                    ));
                }
            }
        }
        match unmatched.first() {
            Some(name) => Err(format!(
                "no variant of {name} has the parameters of one of the baseline's"
            )),
            None => Ok(()),
        }
    }
}

/// The baseline's variants, to be found by the parameters that it sweeps.
pub struct Counterparts<'a> {
    own: &'a [&'a VariantSpec],
    swept: BTreeSet<&'a String>,
}

impl<'a> Counterparts<'a> {
    pub fn new(own: &'a [&'a VariantSpec]) -> Self {
        let names = own
            .iter()
            .flat_map(|spec| spec.params.iter())
            .map(|(name, _)| name);
        let mut swept: BTreeSet<_> = names.collect();
        let varies = |name: &str| {
            own.iter()
                .any(|spec| spec.params.get(name) != own[0].params.get(name))
        };
        swept.retain(|name| !FIXED_PARAMS.contains(&name.as_str()) && varies(name));
        Self { own, swept }
    }

    /// The indices of those that agree with a variant.
    pub fn of(&self, spec: &VariantSpec) -> Vec<usize> {
        let agrees =
            |own: &VariantSpec, name: &str| match (own.params.get(name), spec.params.get(name)) {
                (Some(a), Some(b)) => mean_the_same(&a.to_string(), &b.to_string()),
                _ => true,
            };
        let is_counterpart =
            |&index: &usize| self.swept.iter().all(|name| agrees(self.own[index], name));
        (0..self.own.len()).filter(is_counterpart).collect()
    }
}
