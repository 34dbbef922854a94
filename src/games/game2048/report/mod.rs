//! The 2048 part of a report.

mod depths;
pub mod learning_curve;
mod losses;
mod optimum;
mod plots;
mod propagation;
mod replays;
mod tables;

use super::Game2048;
use super::figures::{Family, Figures};
use super::section::Game2048Settings;
use crate::analysis::{Contest, Group, Ranking};
use crate::experiment::Seeds;

use crate::report::page::Page;
use crate::report::{self, Chapter, Reported, reported, sweeps};
use crate::store::GameResults;
use crate::words::counted;

const CSV_FILE: &str = "game2048.csv";

impl Reported for Game2048 {
    fn report_files(&self) -> &'static [&'static str] {
        &[CSV_FILE]
    }

    fn chapter(&self, results: GameResults, ranking: &Ranking, contest: &Contest) -> Chapter {
        let figures: Vec<Figures> = ranking.standings.iter().map(Figures::of).collect();
        let mut chapter = Chapter {
            scope: scope(results, figures.len()),
            findings: depths::findings(ranking, &figures),
            cautions: self_reported_caution(ranking.groups).into_iter().collect(),
            body: body(ranking, &figures),
            brief: brief(ranking, contest, &figures),
            terminal_table: tables::for_terminal(ranking, &figures),
            ..Chapter::default()
        };
        propagation::add_findings(&mut chapter, ranking, &figures);
        if let Some(optimum) = results.settings::<Game2048Settings>().optimum {
            optimum::add(&mut chapter, ranking, optimum);
        }
        losses::add(&mut chapter.body, ranking, contest);
        replays::add(&mut chapter.body, results, contest);
        chapter
    }
}

fn scope(results: GameResults, variants: usize) -> String {
    let Game2048Settings { seeds, size, .. } = results.settings();
    let Seeds { seed, runs } = seeds;
    let board = size
        .map(|size| format!(" on a {size} board"))
        .unwrap_or_default();
    let variants = counted(variants, "variant");
    let up_to = if results.spec.is_uneven() {
        "up to "
    } else {
        ""
    };
    let games = counted(runs as usize, "game");
    format!("2048{board}: {variants}, {up_to}{games} each, from seed {seed}.")
}

/// The solver whose depths the brief report is about: the one that comes first for the reader, or
/// else one that has both propagations. A class of several programs has none.
fn by_depth<'a>(contest: &Contest, figures: &'a [Figures<'a>]) -> Option<Family<'a>> {
    let with_depth = figures.iter().filter(|own| own.depth().is_some());
    let mut families = Family::all(with_depth, &["depth", "propagation"]);
    families.retain(Family::has_several_depths);
    let is_users = |family: &&Family| family.members[0].group.spec.is_users();
    if families.iter().filter(is_users).count() > 1 {
        return None;
    }
    let first = contest.own_first()[0].group.label();
    let has_first = |family: &Family| family.members.iter().any(|own| own.label() == first);
    let has_both = |family: &Family| {
        let has = |name| {
            family
                .members
                .iter()
                .any(|own| own.propagation() == Some(name))
        };
        has("max") && has("avg")
    };
    let place = families
        .iter()
        .position(has_first)
        .or_else(|| families.iter().position(has_both))?;
    Some(families.swap_remove(place))
}

/// The assignment's answers, table and plots, if the experiment is a sweep of depths.
fn brief<'a>(ranking: &'a Ranking<'a>, contest: &Contest, figures: &'a [Figures<'a>]) -> Page {
    let mut page = Page::default();
    let Some(family) = by_depth(contest, figures) else {
        return page;
    };
    let mut findings: Vec<_> = propagation::finding_for(ranking, &family)
        .into_iter()
        .collect();
    findings.extend(depths::findings(ranking, family.members.iter().copied()));
    page.findings(findings.iter().map(report::brief::shortened));
    let title = format!("{}, by depth", family.label);
    page.main_table(
        "game2048-depths",
        &title,
        "SD is the sample deviation.",
        depths::table(&family),
    );
    page.figures(plots::for_brief(figures));
    page
}

fn body(ranking: &Ranking, figures: &[Figures]) -> Page {
    let (groups, scores) = (ranking.groups, &report::ranking::quantity(ranking));
    let mut page = Page::default();
    page.section("2048");
    tables::add_scores(&mut page, ranking, figures);
    page.figures(plots::all(figures));
    let has_depths = figures.iter().any(|own| own.depth().is_some());
    sweeps::add(&mut page, groups, &[scores], has_depths.then_some("depth"));
    tables::add_tiles_reached(&mut page, figures);
    if figures.len() > 1 {
        tables::add_best_by_budget(&mut page, figures);
    }
    tables::add_move_times(&mut page, figures);
    reported::end_section(&mut page, ranking, CSV_FILE, tables::unrounded(figures));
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
