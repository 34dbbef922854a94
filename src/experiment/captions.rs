//! The `report` key: titles and series names for a report's plots and main tables.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Fault, Node, VariantSpec};
use crate::domain::Label;
use crate::words::{excerpt, mean_the_same, suggest};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Captions {
    /// The page's.
    pub title: Option<String>,
    /// By each plot's file name, without `.svg`.
    pub titles: BTreeMap<String, String>,
    /// By a variant's label, or by one with only some of its parameters.
    names: BTreeMap<String, String>,
}

impl Captions {
    /// `plans` has the variants of each game.
    pub(super) fn read(node: &Node, plans: &[Vec<&VariantSpec>]) -> Result<Self, Fault> {
        let mut fields = node.fields("`report`")?;
        let (title, titles, names) = (
            fields.take("title"),
            fields.take("titles"),
            fields.take("names"),
        );
        fields.finish("`report`")?;
        let mut captions = Self::default();
        if let Some(title) = title {
            captions.title = Some(title.text("title")?.into());
        }
        if let Some(titles) = titles {
            for entry in titles.fields("`titles`")?.entries {
                let plot = entry.name.trim_end_matches(".svg");
                captions
                    .titles
                    .insert(plot.into(), entry.value.text(plot)?.into());
            }
        }
        if let Some(names) = names {
            captions.names = read_names(names, plans)?;
            for plan in plans {
                captions
                    .check_distinct(plan)
                    .map_err(|cause| names.fault(cause))?;
            }
        }
        Ok(captions)
    }

    fn check_distinct(&self, variants: &[&VariantSpec]) -> Result<(), String> {
        let mut labels = BTreeMap::new();
        for VariantSpec { label, .. } in variants {
            let name = self.name_of(label);
            if let Some(other) = labels.insert(name.clone(), label) {
                return Err(format!(
                    "{other} and {label} would both be shown as `{name}`"
                ));
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// What a variant or a series is shown as. The entry with the most parameters wins.
    pub fn name_of(&self, label: &str) -> String {
        let renamed = self.names.iter().filter_map(|(pattern, name)| {
            let params = params_beyond(pattern, label)?;
            Some(Label {
                name: name.clone(),
                params,
            })
        });
        match renamed.min_by_key(|renamed| renamed.params.len()) {
            Some(renamed) => renamed.to_string(),
            None => label.into(),
        }
    }
}

fn read_names(node: &Node, plans: &[Vec<&VariantSpec>]) -> Result<BTreeMap<String, String>, Fault> {
    let labels: Vec<&str> = plans.iter().flatten().map(|spec| &*spec.label).collect();
    let mut names = BTreeMap::new();
    for entry in node.fields("`names`")?.entries {
        let pattern = entry.key.text("a key")?;
        if labels
            .iter()
            .all(|label| params_beyond(pattern, label).is_none())
        {
            let cure = if pattern.contains('(') && !pattern.ends_with(')') {
                "put a label that holds a comma in quotes".into()
            } else {
                suggest(pattern, labels.iter().copied())
            };
            let cause = format!("no variant is `{}`; {cure}", excerpt(pattern));
            return Err(entry.key.fault(cause));
        }
        let name = entry.value.text(pattern)?.trim();
        if name.is_empty() {
            return Err(entry
                .value
                .fault(format!("the name for `{}` is empty", excerpt(pattern))));
        }
        names.insert(pattern.into(), name.into());
    }
    Ok(names)
}

/// The parameters that a label has and a pattern lacks. `None` unless they agree on the rest.
fn params_beyond(pattern: &str, label: &str) -> Option<BTreeMap<String, String>> {
    if pattern == label {
        return Some(BTreeMap::new());
    }
    let (pattern, mut label): (Label, Label) = (pattern.parse().ok()?, label.parse().ok()?);
    for (name, value) in &pattern.params {
        label
            .params
            .remove(name)
            .filter(|own| mean_the_same(own, value))?;
    }
    mean_the_same(&pattern.name, &label.name).then_some(label.params)
}
