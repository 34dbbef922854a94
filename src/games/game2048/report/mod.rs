//! The 2048 part of a report.

mod findings;
pub mod learning_curve;
mod plots;
mod propagation;
mod tables;

use super::record::{MAX_TILE, SCORE};
use super::section::Seeds;
use super::standings::Standing;
use crate::Result;
use crate::analysis::Group;
use crate::report::findings::MOST_LISTED;
use crate::report::page::{Link, Page};
use crate::report::{Chapter, comparison};
use crate::store::GameResults;
use crate::words::{counted, grouped};

pub const CSV_FILE: &str = "game2048.csv";

pub fn chapter(results: GameResults, groups: &[Group]) -> Result<Chapter> {
    let standings = Vec::from_iter(groups.iter().map(Standing::of));
    let mut chapter = Chapter {
        scope: scope(results),
        findings: findings::best_variants(&standings),
        finding_tables: Page::default(),
        cautions: cautions(&standings),
        body: body(groups, &standings)?,
        brief: tables::brief(&standings),
    };
    propagation::add_findings(&mut chapter, &standings);
    Ok(chapter)
}

fn scope(results: GameResults) -> String {
    let Seeds { seed, runs } = results.settings();
    let variants = counted(results.spec.variants.len(), "variant");
    let up_to = if results.spec.is_uneven() {
        "up to "
    } else {
        ""
    };
    let games = counted(runs as usize, "game");
    format!("2048: {variants}, {up_to}{games} each, from seed {seed}.")
}

fn body(groups: &[Group], standings: &[Standing]) -> Result<Page> {
    let mut page = Page::default();
    page.section("2048");
    tables::add_scores(&mut page, standings);
    page.figures(plots::all(standings)?);
    tables::add_tiles_reached(&mut page, standings);
    if standings.len() > 1 {
        tables::add_best_by_budget(&mut page, standings);
    }
    comparison::add_all_pairs(&mut page, groups);
    page.attach(CSV_FILE, tables::unrounded(standings).csv());
    page.links([Link {
        file: CSV_FILE,
        about: "these figures, unrounded",
    }]);
    Ok(page)
}

fn cautions(standings: &[Standing]) -> Vec<String> {
    let self_reported = || {
        standings
            .iter()
            .filter(|standing| standing.group.is_self_reported())
    };
    let mut cautions = Vec::new();
    if let Some(names) = named(self_reported()) {
        cautions.push(format!(
            "The rows of {names} are self-reported: the program played its own games, which \
             cannot be replayed, and comparisons with them are unpaired."
        ));
    }
    if let Some(names) = named(self_reported().filter(|standing| standing.has_repeated_games())) {
        cautions.push(format!(
            "Warning: several runs of {names} gave equal results. If the program's seed does not \
             change, they are the same game, and the deviations are too small."
        ));
    }
    let implausible = self_reported().filter_map(Standing::implausible_game);
    cautions.extend(implausible.take(MOST_LISTED).map(|row| {
        format!(
            "Warning: {} reports a score of {} beside a largest tile of {}, which is implausible: \
             no game by the rules has both. Its rows are kept as reported.",
            row.variant,
            grouped(row.get(SCORE)),
            row.get(MAX_TILE)
        )
    }));
    cautions.extend(self_reported().filter_map(first_doubt).take(MOST_LISTED));
    cautions
}

fn first_doubt(standing: &Standing) -> Option<String> {
    let mut finished = standing
        .group
        .rows
        .iter()
        .filter(|row| row.outcome.is_success());
    let doubt = finished.find_map(|row| row.detail.as_ref())?;
    Some(format!("Warning: for {}, {doubt}.", standing.label()))
}

/// The first by its label, and the others by their number.
fn named<'a>(mut standings: impl Iterator<Item = &'a Standing<'a>>) -> Option<String> {
    let first = standings.next()?.label();
    Some(match standings.count() {
        0 => first.into(),
        others => format!("{first} and {}", counted(others, "more variant")),
    })
}
