//! What is written: the rows that the schedules asked for, with all others set aside.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::rounds::{CountedVariant, GameRounds, Rounds};
use crate::domain::Row;
use crate::experiment::{Conclusion, SectionSpec, VariantSpec};
use crate::store::Update;
use crate::{Result, Results};

pub fn write(mut rounds: Rounds) -> Result<Results> {
    debug_assert!(rounds.have_ended());
    let mut tables = BTreeMap::new();
    let mut sections = BTreeMap::new();
    for game in &mut rounds.games {
        let key = game.game.info().key;
        let conclusion = game
            .plan
            .and_then(|plan| plan.schedule.conclusion(plan, &game.played));
        let table = take_table(game);
        let spec = section_spec(game, table_of(game, &table), conclusion);
        sections.insert(key.to_owned(), spec);
        tables.insert(key, table);
    }

    let folder = rounds.folder().to_owned();
    let mut update = Update::new(rounds.store, rounds.experiment.spec(sections))?;
    for game in rounds.games {
        let key = game.game.info().key;
        stage(&game, table_of(&game, &tables[key]), &mut update)?;
        if game.keeps_table {
            tables.insert(key, game.stored.found.table.rows);
        }
    }
    Ok(Results::new(
        folder,
        update.commit()?,
        rounds.experiment.games,
        tables,
    ))
}

fn table_of<'a>(rounds: &'a GameRounds, played: &'a [Row]) -> &'a [Row] {
    match rounds.keeps_table {
        true => &rounds.stored.found.table.rows,
        false => played,
    }
}

/// One row for each variant and input that some round had, sorted by those.
fn take_table(rounds: &mut GameRounds) -> Vec<Row> {
    let game = rounds.game;
    let mut all = Vec::from_iter(rounds.played.drain(..).flatten());
    all.sort_by_key(|played| Arc::clone(&played.trials.variant.spec.label));
    let mut table = Vec::with_capacity(all.iter().map(|played| played.rows.len()).sum());
    for played in all {
        table.extend(played.rows);
    }
    for rows in table.chunk_by_mut(|a, b| a.variant == b.variant) {
        rows.sort_by(|a, b| game.input_name(a).cmp(&game.input_name(b)));
    }
    table.dedup_by(|a, b| a.variant == b.variant && game.input_name(a) == game.input_name(b));
    table
}

fn section_spec(
    rounds: &GameRounds,
    table: &[Row],
    conclusion: Option<Conclusion>,
) -> Option<SectionSpec> {
    let plan = rounds.plan?;
    let by_variant = table.chunk_by(|a, b| a.variant == b.variant);
    let row_counts = BTreeMap::from_iter(by_variant.map(|rows| (&rows[0].variant, rows.len())));
    let spec = |counted: &CountedVariant| {
        let spec = &counted.variant.spec;
        let rows = *row_counts.get(&spec.label)?;
        let trials = (rows != plan.inputs.len()).then_some(rows as u64);
        let program = counted.variant.program.as_ref();
        Some(VariantSpec {
            trials,
            isolation: program.map(|own| own.isolation()).unwrap_or_default(),
            is_unrepeatable: rounds.unrepeatable.contains(&spec.label),
            ..spec.clone()
        })
    };
    Some(SectionSpec {
        settings: plan.settings.clone(),
        baseline: plan.baseline.clone(),
        conclusion,
        variants: rounds.variants.iter().filter_map(spec).collect(),
    })
}

fn stage(rounds: &GameRounds, table: &[Row], update: &mut Update) -> Result<()> {
    if let Some(schema) = rounds.game.inputs_schema() {
        let inputs = rounds.plan.iter().flat_map(|plan| plan.inputs.iter());
        update.set_inputs(schema, inputs.map(|input| input.to_values()))?;
    }
    let aside = left_over(rounds, table);
    update.set_rows(rounds.game.schema(), &rounds.stored.found, table, aside)
}

fn left_over(rounds: &GameRounds, table: &[Row]) -> Vec<Row> {
    if rounds.keeps_table {
        return rounds.stored.outside_table().cloned().collect();
    }
    let in_table = FxHashSet::from_iter(table.iter().map(Row::version));
    let all = rounds.stored.all();
    all.filter(|row| !in_table.contains(&row.version()))
        .cloned()
        .collect()
}
