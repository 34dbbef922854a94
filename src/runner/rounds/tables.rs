//! What is written of one game: the rows that its schedule asked for, with all others set aside.

use std::collections::BTreeMap;

use super::GameRounds;
use crate::Result;
use crate::domain::{Input, Key, Runnable};
use crate::experiment::{AnyPlan, SectionSpec, Trials, Variant, VariantSpec};
use crate::runner::stored::Place;
use crate::store::Update;

/// One row of the table.
struct Entry<'a, G: Runnable> {
    variant: &'a Variant<G>,
    input: &'a G::Input,
    place: Place,
}

impl<'a, G: Runnable> Entry<'a, G> {
    fn key(&self) -> (Key<'a>, &'a str) {
        (self.input.name(), self.variant.full_label())
    }
}

impl<G: Runnable> GameRounds<'_, G> {
    pub(super) fn write_tables(&self, update: &mut Update) -> Result<Option<SectionSpec>> {
        let plan = self.plan;
        if let Some(table) = G::GAME.info().inputs_table {
            update.set_inputs(table, G::inputs_table(&plan.inputs))?;
        }
        let by_label = self.entries();
        let entries = by_label.values().flatten();
        let mut in_table: Vec<Place> = entries.clone().map(|entry| entry.place).collect();
        in_table.sort_unstable();
        let left_over = self
            .stored
            .places()
            .filter(|place| in_table.binary_search(place).is_err());
        let aside = left_over.map(|place| self.stored.at(place)).collect();
        drop(in_table);
        let rows = entries.map(|entry| {
            entry
                .variant
                .relabelled(self.stored.at(entry.place), entry.input)
        });
        update.set_rows::<G>(rows, plan.digest(), aside, &self.stored.found.aside)?;

        let spec = |variant: &Variant<G>| {
            let rows = by_label.get(&*variant.spec.label)?.len() as u64;
            Some(VariantSpec {
                trials: Some(rows)
                    .filter(|&rows| rows != variant.spec.row_count(plan.inputs.len() as u64)),
                isolation: variant
                    .program
                    .as_ref()
                    .map(|own| own.isolation())
                    .unwrap_or_default(),
                is_unrepeatable: self.unrepeatable.contains(&variant.spec.label),
                ..variant.spec.clone()
            })
        };
        let specs = self
            .variants
            .iter()
            .filter_map(|(variant, _)| spec(variant))
            .collect();
        Ok(plan.section(specs, plan.schedule.conclusion(plan, &self.played)))
    }

    /// For each variant, an entry for each replicate and input that some round had, sorted by name.
    fn entries(&self) -> BTreeMap<&str, Vec<Entry<'_, G>>> {
        let mut by_label = BTreeMap::<&str, Vec<Entry<G>>>::new();
        for Trials { variant, inputs } in self.played.iter().flatten().map(|played| &played.trials)
        {
            let entry = |input| {
                let place = self.stored.standing(variant.trial(input));
                Entry {
                    variant,
                    input,
                    place: place.expect("a round closes once it has all its rows"),
                }
            };
            by_label
                .entry(&variant.spec.label)
                .or_default()
                .extend(inputs.iter().map(entry));
        }
        for entries in by_label.values_mut() {
            entries.sort_by_key(Entry::key);
            entries.dedup_by_key(|entry| entry.key());
        }
        by_label
    }
}
