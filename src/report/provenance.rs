//! What was run, where, and what a reader should be wary of.

use std::collections::{BTreeMap, HashSet};

use super::Table;
use super::numbers::{UNKNOWN, duration};
use super::page::Page;
use crate::Results;
use crate::games::game2048::standings::Standing;
use crate::store::Run;
use crate::words::{counted, grouped};

/// The experiment in a sentence for each game.
pub fn scope(results: &Results) -> String {
    let experiment = &results.manifest.experiment;
    let games = experiment.game2048.as_ref().map(|spec| {
        format!(
            "2048: {}, {} each, from seed {}.",
            counted(spec.variants.len(), "variant"),
            counted(spec.runs as usize, "game"),
            spec.seed
        )
    });
    let puzzles = experiment.slider.as_ref().map(|spec| {
        format!(
            "Tile-Slider: {} on {} from {}.",
            counted(spec.variants.len(), "variant"),
            counted(spec.puzzles as usize, "puzzle"),
            spec.dataset
        )
    });
    Vec::from_iter(games.into_iter().chain(puzzles)).join(" ")
}

/// A warning if the times of these runs cannot be compared.
pub fn mixed_machines<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Option<String> {
    let runs = Vec::from_iter(runs);
    let differ = |what: fn(&Run) -> String| {
        HashSet::<String>::from_iter(runs.iter().map(|run| what(run))).len() > 1
    };
    let mixed = match (
        differ(|run| format!("{} {}", run.processor, run.instruction_set)),
        differ(|run| run.build.clone()),
    ) {
        (true, true) => "processors and builds",
        (true, false) => "processors or instruction sets",
        (false, true) => "builds",
        (false, false) => return None,
    };
    Some(format!(
        "Times from different {mixed} are mixed here, so compare them with care."
    ))
}

pub fn cautions(results: &Results, games: &[Standing]) -> Vec<String> {
    let mut cautions = Vec::from_iter(mixed_machines(
        runs(results).into_iter().map(|(_, run, _)| run),
    ));
    let named = |groups: Vec<&Standing>| match &groups[..] {
        [] => None,
        [only] => Some(only.group.label().to_owned()),
        [first, rest @ ..] => Some(format!(
            "{} and {}",
            first.group.label(),
            counted(rest.len(), "more variant")
        )),
    };
    let self_reported = || games.iter().filter(|one| one.group.spec.is_self_reported());
    cautions.extend(named(self_reported().collect()).map(|names| {
        format!("The rows of {names} are self-reported: the program played its own games, which cannot be replayed, and comparisons with them are unpaired.")
    }));
    cautions.extend(named(self_reported().filter(|one| repeats_itself(one)).collect()).map(|names| {
        format!("Warning: several runs of {names} gave equal results. If the program's seed does not change, they are the same game, and the deviations are too small.")
    }));
    cautions.extend(Some(results.faults()).filter(|&count| count > 0).map(|count| {
        format!(
            "In {} the outcome is error or invalid. The report gives the reasons under Failures.",
            counted(count, "trial")
        )
    }));
    cautions
}

/// Whether more games are equal than chance would explain. Short games that report no counts do coincide at times.
fn repeats_itself(standing: &Standing) -> bool {
    let finished = Vec::from_iter(
        standing
            .group
            .rows
            .iter()
            .filter(|row| row.outcome.is_success()),
    );
    let distinct = HashSet::<_>::from_iter(finished.iter().map(|row| {
        (
            row.game.score,
            row.game.max_tile,
            row.expanded,
            row.generated,
        )
    }));
    let n = finished.len();
    (n - distinct.len()) * 200 > n * n.min(150)
}

pub fn add(page: &mut Page, results: &Results) {
    page.section("Provenance");
    let runs = runs(results);
    let table = Table::of(&runs)
        .number("Run", |run| run.0.to_string())
        .text("Started (UTC)", |run| {
            run.1
                .started
                .chars()
                .take(19)
                .collect::<String>()
                .replace('T', " ")
        })
        .number("Rows", |run| grouped(run.2))
        .number("Time", |run| duration(run.1.seconds))
        .number("Threads", |run| run.1.threads.to_string())
        .text("Shard", |run| run.1.shard.clone().unwrap_or(UNKNOWN.into()))
        .text("Processor", |run| {
            format!("{}, {}", run.1.processor, run.1.instruction_set)
        })
        .text("Build", |run| run.1.build.clone());
    page.table("Runs", "", table.build());
    let specs = Vec::from_iter(results.manifest.experiment.variants());
    let table = Table::of(&specs)
        .text("Variant", |spec| spec.label.clone())
        .text("Solver", |spec| {
            format!("{}, version {}", spec.solver, spec.version)
        })
        .text("Limits", |spec| spec.limits)
        .text("Parameters", |spec| {
            Vec::from_iter(
                spec.params
                    .0
                    .iter()
                    .map(|(name, value)| format!("{name}: {value}")),
            )
            .join(", ")
        });
    page.folded_table("Variants in full", "", table.build());
}

/// The runs that the tables have rows of, with their numbers and how many.
fn runs(results: &Results) -> Vec<(u64, &Run, usize)> {
    let mut rows = BTreeMap::<u64, usize>::new();
    for run in results
        .game2048
        .iter()
        .map(|row| row.run)
        .chain(results.slider.iter().map(|row| row.run))
    {
        *rows.entry(run).or_default() += 1;
    }
    rows.into_iter()
        .filter_map(|(number, rows)| {
            Some((number, results.manifest.runs.get(number as usize)?, rows))
        })
        .collect()
}
