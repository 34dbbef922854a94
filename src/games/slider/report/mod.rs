//! The Tile-Slider part of a report.

mod findings;
mod losses;
mod plots;
pub mod steps;
mod tables;

use std::collections::HashSet;

use super::section::SliderSettings;
use super::standings::{Shortest, Standing, Standings};
use super::{record, submission};
use crate::analysis::Group;
use crate::domain::Row;
use crate::files;
use crate::report::page::{Link, Page};
use crate::report::quantity::Quantity;
use crate::report::replay::{LEADING, distinct};
use crate::report::{Chapter, reported, sweeps};
use crate::store::GameResults;
use crate::words::counted;

pub const CSV_FILE: &str = "slider.csv";
pub const SUBMISSION_FILE: &str = "submission.csv";

const SUBMISSION_LINK: Link = Link {
    file: SUBMISSION_FILE,
    about: "the shortest solution found for each puzzle; each variant's own is in the folder \
        submissions",
};

pub fn chapter(results: GameResults, groups: &[Group]) -> Chapter {
    let settings: SliderSettings = results.settings();
    let standings = Standings::new(groups, settings.penalty);
    let common = standings.solved_by_all();
    let contest = standings.contest();
    let ranked = Vec::from_iter(contest.ranked().iter().map(|standing| standing.group));
    let answered = plots::shares_answered(&standings.overall);
    let lengths = plots::mean_lengths(&common);
    let mut chapter = Chapter {
        picture: plots::ranking(&ranked, &answered, &lengths),
        scope: format!(
            "Tile-Slider: {} on {}{} from {}.",
            counted(groups.len(), "variant"),
            if results.spec.is_uneven() {
                "up to "
            } else {
                ""
            },
            counted(settings.puzzles as usize, "puzzle"),
            settings.dataset
        ),
        body: body(groups, &standings, &common, &[&lengths, &answered]),
        brief: tables::brief(&standings),
        ..Chapter::default()
    };
    findings::add(
        &mut chapter,
        &standings,
        &contest,
        settings.puzzles as usize,
    );
    let shortest = Shortest::among(results.rows);
    losses::add(&mut chapter.body, &shortest, &ranked, &contest.comparisons);
    let leading = Vec::from_iter(distinct(&ranked, &contest.comparisons).take(LEADING));
    losses::add_replays(&mut chapter.body, results, &shortest, &leading);
    chapter
}

fn body(
    groups: &[Group],
    standings: &Standings,
    common: &[Standing],
    quantities: &[&Quantity],
) -> Page {
    let mut page = Page::default();
    page.section("Tile-Slider");
    tables::add_outcomes(&mut page, standings);
    tables::add_means(&mut page, common);
    let by_tiles = standings.by_tiles();
    page.figures(
        plots::all(&standings.overall, common)
            .into_iter()
            .chain(plots::by_tiles(&by_tiles)),
    );
    sweeps::add(&mut page, groups, quantities, None);
    tables::add_classes(&mut page, "By board size", "Board", &standings.by_size());
    tables::add_classes(&mut page, "By number of tiles", "Tiles", &by_tiles);
    reported::add(&mut page, groups);
    reported::end_section(
        &mut page,
        groups,
        CSV_FILE,
        tables::unrounded(&standings.overall),
    );
    page.attach(SUBMISSION_FILE, submission_of(&standings.shortest_found()));
    attach_own_submissions(&mut page, groups);
    page.links([SUBMISSION_LINK]);
    page
}

fn submission_of(rows: &[&Row]) -> Vec<u8> {
    submission::render(rows.iter().copied().map(record::submitted))
}

fn attach_own_submissions(page: &mut Page, groups: &[Group]) {
    let mut taken = HashSet::new();
    for (number, group) in (1..).zip(groups) {
        let name = files::unique_name(group.label(), number, &mut taken);
        page.attach(
            &format!("submissions/{name}.csv"),
            submission_of(&group.rows),
        );
    }
}
