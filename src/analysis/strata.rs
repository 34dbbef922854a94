//! Instances sorted into groups by a feature: one for each text, or for each range of numbers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::domain::{Feature, Features};

/// With no more distinct numbers than this, each is a group of its own.
const MOST_SINGLE_VALUES: usize = 5;
const MOST_RANGES: usize = 4;
/// Fewer instances seldom give a verdict, so a set is cut into more than two ranges only if each
/// gets about this many.
const USEFUL_SIZE: usize = 10;

pub struct Strata<'a> {
    pub feature: &'a str,
    /// In rising order. The instances that lack the feature come last.
    pub all: Vec<Stratum>,
    /// Each instance's index in `all`.
    places: HashMap<&'a str, usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stratum {
    Text(String),
    /// From the least to the greatest value in it.
    Range(f64, f64),
    Unknown,
}

impl<'a> Strata<'a> {
    /// Of those of the features' instances that are among `played`.
    pub fn new(
        features: &'a Features,
        name: &str,
        played: &BTreeSet<&str>,
    ) -> Result<Self, String> {
        let (feature, column) = features.find(name)?;
        let instances = features.instances.iter().map(|own| &**own).enumerate();
        let instances = instances.filter(|(_, name)| played.contains(name));
        let members = match column {
            Feature::Texts(texts) => by_text(
                instances.filter_map(|(place, name)| Some((texts.get(place)?.as_deref()?, name))),
            ),
            Feature::Numbers(numbers) => by_range(
                instances
                    .filter_map(|(place, name)| Some(((*numbers.get(place)?)?, name)))
                    .collect(),
            ),
        };
        let mut strata = Self {
            feature,
            all: Vec::new(),
            places: HashMap::new(),
        };
        for (place, (stratum, names)) in members.into_iter().enumerate() {
            strata.all.push(stratum);
            strata
                .places
                .extend(names.into_iter().map(|name| (name, place)));
        }
        strata.all.push(Stratum::Unknown);
        Ok(strata)
    }

    pub fn place_of(&self, instance: &str) -> usize {
        let unknown = self.all.len() - 1;
        self.places.get(instance).copied().unwrap_or(unknown)
    }
}

fn by_text<'a>(texts: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<(Stratum, Vec<&'a str>)> {
    let mut members = BTreeMap::<&str, Vec<&str>>::new();
    for (text, name) in texts {
        members.entry(text).or_default().push(name);
    }
    let named = |(text, names): (&str, _)| (Stratum::Text(text.into()), names);
    members.into_iter().map(named).collect()
}

/// The ranges hold about as many instances each, and equal values stay together.
fn by_range(mut values: Vec<(f64, &str)>) -> Vec<(Stratum, Vec<&str>)> {
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let equals = || values.chunk_by(|a, b| a.0 == b.0);
    let are_few = equals().count() <= MOST_SINGLE_VALUES;
    let ranges = (values.len() / USEFUL_SIZE).clamp(2, MOST_RANGES);
    let mut members = BTreeMap::<usize, Vec<(f64, &str)>>::new();
    let mut below = 0;
    for equal in equals() {
        let by_middle_rank = ranges * (2 * below + equal.len()) / (2 * values.len());
        let range = if are_few { below } else { by_middle_rank };
        members.entry(range).or_default().extend(equal);
        below += equal.len();
    }
    let named = |own: Vec<(f64, _)>| {
        let stratum = Stratum::Range(own[0].0, own[own.len() - 1].0);
        (stratum, own.into_iter().map(|(_, name)| name).collect())
    };
    members.into_values().map(named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranges(values: impl IntoIterator<Item = u32>) -> Vec<(f64, f64)> {
        let ends = |(stratum, _)| match stratum {
            Stratum::Range(low, high) => (low, high),
            other => panic!("{other:?}"),
        };
        let values = values.into_iter().map(|value| (value.into(), "")).collect();
        by_range(values).into_iter().map(ends).collect()
    }

    #[test]
    fn numbers_are_cut_into_ranges_that_split_no_value() {
        assert_eq!(ranges(1..=12), [(1.0, 6.0), (7.0, 12.0)]);
        assert_eq!(ranges(1..=400).len(), 4);
        assert_eq!(ranges([9, 5, 5, 7]), [(5.0, 5.0), (7.0, 7.0), (9.0, 9.0)]);
        assert_eq!(
            ranges([1; 30].into_iter().chain(2..=11)),
            [(1.0, 1.0), (2.0, 11.0)]
        );
    }
}
