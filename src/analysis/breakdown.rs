//! Where a variant is better: a verdict for each family of instances, or each range of sizes.

use std::collections::BTreeSet;

use super::scores::Scores;
use super::strata::{Strata, Stratum};
use super::{Comparison, Group, Sides, adjust_each};
use crate::domain::{Features, Measure};
use crate::stats::Margin;

pub struct Breakdown {
    pub feature: String,
    /// Those on which the subject has rows.
    pub parts: Vec<Part>,
}

/// The instances of one stratum.
pub struct Part {
    pub stratum: Stratum,
    pub instances: usize,
    /// For each variant, its headline number on these instances.
    pub values: Vec<Option<f64>>,
    /// For each variant, its mean gap to their best known values.
    pub gaps: Vec<Option<f64>>,
    /// One for each rival that has rows here. It is A, and the subject is B.
    pub comparisons: Vec<Comparison>,
}

/// Whom a breakdown is about.
pub struct Field<'a> {
    /// The subject, then its rivals, and then any others whose scores set the scale.
    pub groups: &'a [&'a Group<'a>],
    pub rivals: usize,
    pub measure: &'a Measure,
    pub margin: Option<Margin>,
}

impl Breakdown {
    /// All its comparisons are corrected together.
    pub fn new(features: &Features, feature: &str, field: &Field) -> Result<Self, String> {
        let rows = field.groups.iter().flat_map(|group| group.rows.iter());
        let played: BTreeSet<&str> = rows.filter_map(|row| row.input_label()).collect();
        let strata = Strata::new(features, feature, &played)?;
        let mut by_stratum = vec![Vec::new(); strata.all.len()];
        for group in field.groups {
            let mut rows = vec![Vec::new(); strata.all.len()];
            for &row in group.rows.iter() {
                rows[strata.place_of(row.input_label().unwrap_or_default())].push(row);
            }
            for (groups, rows) in by_stratum.iter_mut().zip(rows) {
                groups.push(rows);
            }
        }
        let part = |(stratum, rows): (Stratum, Vec<Vec<_>>)| {
            let subsets = field
                .groups
                .iter()
                .zip(rows)
                .map(|(group, rows)| group.subset(rows));
            Part::new(stratum, &subsets.collect::<Vec<_>>(), field)
        };
        let mut parts: Vec<Part> = strata
            .all
            .into_iter()
            .zip(by_stratum)
            .filter_map(part)
            .collect();
        adjust_each(parts.iter_mut().flat_map(|part| &mut part.comparisons));
        Ok(Self {
            feature: strata.feature.into(),
            parts,
        })
    }

    /// Each part that has a comparison with a rival, and that comparison.
    pub fn against<'a>(
        &'a self,
        rival: &'a str,
    ) -> impl Iterator<Item = (&'a Part, &'a Comparison)> + Clone {
        self.parts.iter().filter_map(move |part| {
            let mut comparisons = part.comparisons.iter();
            Some((part, comparisons.find(|own| own.labels.a == rival)?))
        })
    }
}

impl Part {
    /// `groups` are the field's, with only the rows of this part.
    fn new(stratum: Stratum, groups: &[Option<Group>], field: &Field) -> Option<Self> {
        let subject = groups[0].as_ref()?;
        let scores = Scores::new(groups.iter().flatten().collect(), field.measure);
        let compare = |rival| {
            let pair = Sides {
                a: rival,
                b: subject,
            };
            let comparison = Comparison::new(pair, &scores).on_few_cases();
            match field.margin {
                Some(margin) => comparison.with_margin(pair, margin),
                None => comparison,
            }
        };
        let rivals = groups[1..=field.rivals].iter().flatten();
        Some(Self {
            stratum,
            instances: subject.cases.len(),
            values: groups
                .iter()
                .map(|own| scores.number(own.as_ref()?))
                .collect(),
            gaps: groups.iter().map(|own| own.as_ref()?.mean_gap()).collect(),
            comparisons: rivals.map(compare).collect(),
        })
    }
}
