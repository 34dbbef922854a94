//! What the user knows of each instance, such as its family, its size or its best known value.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::sheet::plain;
use crate::words::{excerpt, suggest};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Features {
    /// Their names, sorted.
    pub instances: Vec<Arc<str>>,
    /// Each has a value for each instance.
    pub columns: BTreeMap<String, Feature>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    Numbers(Vec<Option<f64>>),
    Texts(Vec<Option<String>>),
}

impl Features {
    pub const BEST_KNOWN: &str = "best_known";
    pub const ANSWER: &str = "answer";

    pub fn is_empty(&self) -> bool {
        self.instances.is_empty()
    }

    /// A column by the name that a user gives it, after its own name.
    pub fn find(&self, name: &str) -> Result<(&str, &Feature), String> {
        let mut columns = self.columns.iter();
        let found = columns.find(|(own, _)| plain(own) == plain(name));
        let lacks = || match self.is_empty() {
            true => format!(
                "there is no feature `{}`, since no `features` were given",
                excerpt(name)
            ),
            false => {
                let cure = suggest(name, self.columns.keys().map(String::as_str));
                format!("there is no feature `{}`; {cure}", excerpt(name))
            }
        };
        let (own, feature) = found.ok_or_else(lacks)?;
        match feature {
            Feature::Numbers(values) if values.iter().all(Option::is_none) => Err(format!(
                "the feature `{}` has no value for any instance",
                excerpt(own)
            )),
            _ => Ok((own, feature)),
        }
    }

    /// Where an instance's values are in each column.
    pub fn place(&self, instance: &str) -> Option<usize> {
        let found = self.instances.binary_search_by(|own| (**own).cmp(instance));
        found.ok()
    }

    pub fn best_known(&self, instance: &str) -> Option<f64> {
        match self.columns.get(Self::BEST_KNOWN)? {
            Feature::Numbers(values) => *values.get(self.place(instance)?)?,
            Feature::Texts(_) => None,
        }
    }

    pub fn known_answer(&self, instance: &str) -> Option<&str> {
        match self.columns.get(Self::ANSWER)? {
            Feature::Texts(values) => values.get(self.place(instance)?)?.as_deref(),
            Feature::Numbers(_) => None,
        }
    }

    /// Says so if an answer is not the known one.
    pub fn refute(&self, instance: &str, answer: &str) -> Option<String> {
        let known = self.known_answer(instance)?;
        let [known_text, given] = [known, answer].map(excerpt);
        (!known.eq_ignore_ascii_case(answer))
            .then(|| format!("it answered {given}, but the known answer is {known_text}"))
    }
}
