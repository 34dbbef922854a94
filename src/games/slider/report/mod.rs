//! The Tile-Slider part of a report.

mod findings;
mod plots;
pub mod steps;
mod tables;

use std::collections::HashSet;

use super::section::SliderSettings;
use super::standings::Standings;
use super::{record, submission};
use crate::analysis::Group;
use crate::domain::Row;
use crate::files;
use crate::report::page::{Link, Page};
use crate::report::{Chapter, comparison, reported};
use crate::store::GameResults;
use crate::words::counted;

pub const CSV_FILE: &str = "slider.csv";
pub const SUBMISSION_FILE: &str = "submission.csv";

const LINKS: [Link; 2] = [
    Link {
        file: CSV_FILE,
        about: "the first table's figures, unrounded",
    },
    Link {
        file: SUBMISSION_FILE,
        about: "the shortest solution found for each puzzle; each variant's own is in the folder \
            submissions",
    },
];

pub fn chapter(results: GameResults, groups: &[Group]) -> Chapter {
    let settings: SliderSettings = results.settings();
    let standings = Standings::new(groups, settings.penalty);
    let mut chapter = Chapter {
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
        body: body(groups, &standings),
        brief: tables::brief(&standings),
        ..Chapter::default()
    };
    findings::add(&mut chapter, &standings, settings.puzzles as usize);
    chapter
}

fn body(groups: &[Group], standings: &Standings) -> Page {
    let common = standings.solved_by_all();
    let mut page = Page::default();
    page.section("Tile-Slider");
    tables::add_outcomes(&mut page, standings);
    tables::add_means(&mut page, &common);
    page.figures(plots::all(&standings.overall, &common));
    tables::add_classes(&mut page, "By board size", "Board", &standings.by_size());
    tables::add_classes(
        &mut page,
        "By number of tiles",
        "Tiles",
        &standings.by_tiles(),
    );
    reported::add(&mut page, groups);
    comparison::add_all_pairs(&mut page, groups);

    page.attach(
        CSV_FILE,
        reported::csv(tables::unrounded(&standings.overall), groups),
    );
    page.attach(SUBMISSION_FILE, submission_of(&standings.shortest_found()));
    attach_own_submissions(&mut page, groups);
    page.links(LINKS);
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
