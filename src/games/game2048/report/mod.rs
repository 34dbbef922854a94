//! The 2048 part of a report.

mod blunders;
mod findings;
pub mod learning_curve;
mod losses;
mod plots;
mod propagation;
mod tables;

use super::standings::Standing;
use crate::analysis::Group;
use crate::experiment::Seeds;

use crate::report::page::Page;
use crate::report::quantity::Quantity;

use crate::report::{Chapter, reported, sweeps};
use crate::store::GameResults;
use crate::words::counted;

pub const CSV_FILE: &str = "game2048.csv";

pub fn chapter(results: GameResults, groups: &[Group]) -> Chapter {
    let standings = Vec::from_iter(groups.iter().map(Standing::of));
    let contest = findings::by_score(standings.iter().collect());
    let ranked = Vec::from_iter(contest.ranked().iter().map(|standing| standing.group));
    let scores = plots::mean_scores(&standings);
    let mut chapter = Chapter {
        picture: plots::ranking(&ranked, &scores),
        scope: scope(results, groups.len()),

        cautions: Vec::from_iter(self_reported_caution(groups)),
        body: body(groups, &standings, &scores),
        brief: tables::brief(&standings),
        ..Chapter::default()
    };
    findings::add(&mut chapter, &standings, &contest);
    propagation::add_findings(&mut chapter, &standings);
    losses::add(&mut chapter.body, &ranked, &contest.comparisons);
    blunders::add(
        &mut chapter.body,
        results.rows,
        &ranked,
        &contest.comparisons,
    );
    chapter
}

fn scope(results: GameResults, variants: usize) -> String {
    let Seeds { seed, runs } = results.settings();
    let variants = counted(variants, "variant");
    let up_to = if results.spec.is_uneven() {
        "up to "
    } else {
        ""
    };
    let games = counted(runs as usize, "game");
    format!("2048: {variants}, {up_to}{games} each, from seed {seed}.")
}

fn body(groups: &[Group], standings: &[Standing], scores: &Quantity) -> Page {
    let mut page = Page::default();
    page.section("2048");
    tables::add_scores(&mut page, standings);
    page.figures(plots::all(standings));
    let has_depths = standings.iter().any(|standing| standing.depth().is_some());
    sweeps::add(&mut page, groups, &[scores], has_depths.then_some("depth"));
    tables::add_tiles_reached(&mut page, standings);
    if standings.len() > 1 {
        tables::add_best_by_budget(&mut page, standings);
    }
    tables::add_move_times(&mut page, standings);
    reported::add(&mut page, groups);
    reported::end_section(&mut page, groups, CSV_FILE, tables::unrounded(standings));
    page
}

fn self_reported_caution(groups: &[Group]) -> Option<String> {
    let mut self_reported = groups.iter().filter(|group| group.is_self_reported());
    let first = self_reported.next()?.label();
    let names = match self_reported.count() {
        0 => first.into(),
        others => format!("{first} and {}", counted(others, "more variant")),
    };
    Some(format!(
        "The rows of {names} are self-reported: the program played its own games, which cannot be \
         replayed, and comparisons with them are unpaired."
    ))
}
