//! The Tile-Slider part of a report.

mod findings;
mod losses;
mod plots;
mod shortfall;
pub mod steps;
mod tables;

use std::collections::HashSet;

use super::figures::Tally;
use super::record::SliderRow;
use super::section::SliderSettings;
use super::{Slider, submission};
use crate::analysis::{Contest, Group, Ranking};
use crate::domain::StoredRow;
use crate::files;
use crate::report::page::{Link, Page};
use crate::report::{self, Chapter, Reported, reported, sweeps};
use crate::store::GameResults;
use crate::words::counted;

const CSV_FILE: &str = "slider.csv";
const SUBMISSION_FILE: &str = "submission.csv";

const SUBMISSION_LINK: Link = Link {
    file: SUBMISSION_FILE,
    about: "the solutions to hand in; each variant's own are in the folder submissions",
};

impl Reported for Slider {
    fn report_files(&self) -> &'static [&'static str] {
        &[CSV_FILE, SUBMISSION_FILE]
    }

    fn chapter(&self, results: GameResults, ranking: &Ranking, contest: &Contest) -> Chapter {
        let settings: SliderSettings = results.settings();
        let tally = Tally::new(ranking.groups, settings.penalty);
        let perfect = findings::perfect_variants(&tally.overall, settings.puzzles as usize);
        let mut chapter = Chapter {
            scope: format!(
                "Tile-Slider: {} on {}{} from {}.",
                counted(ranking.groups.len(), "variant"),
                if results.spec.is_uneven() {
                    "up to "
                } else {
                    ""
                },
                counted(settings.puzzles as usize, "puzzle"),
                settings.dataset
            ),
            findings: perfect
                .into_iter()
                .chain([findings::best_submission(&tally)])
                .collect(),
            terminal_table: tables::for_terminal(ranking, &tally),
            body: body(ranking, &tally),
            ..Chapter::default()
        };
        losses::add(&mut chapter, results, ranking, contest, settings.penalty);
        chapter
    }
}

fn body(ranking: &Ranking, figures: &Tally) -> Page {
    let (groups, common) = (ranking.groups, &figures.solved_by_all());
    let quantities = [
        &report::ranking::quantity(ranking),
        &plots::mean_lengths(common),
        &plots::shares_answered(&figures.overall),
    ];
    let mut page = Page::default();
    page.section("Tile-Slider");
    tables::add_outcomes(&mut page, ranking, figures);
    tables::add_means(&mut page, common);
    let by_tiles = figures.by_tiles();
    page.figures(
        plots::all(&figures.overall, common)
            .into_iter()
            .chain(plots::by_tiles(&by_tiles)),
    );
    sweeps::add(&mut page, groups, &quantities, None);
    tables::add_classes(&mut page, "By board size", "Board", &figures.by_size());
    tables::add_classes(&mut page, "By number of tiles", "Tiles", &by_tiles);
    reported::end_section(
        &mut page,
        ranking,
        CSV_FILE,
        tables::unrounded(&figures.overall),
    );
    page.attach(SUBMISSION_FILE, submission_of(&figures.submitted()));
    attach_own_submissions(&mut page, groups);
    page.links([SUBMISSION_LINK]);
    page
}

fn submission_of(rows: &[StoredRow]) -> Vec<u8> {
    submission::render(
        rows.iter()
            .map(|row| (row.filename(), row.moves().unwrap_or_default())),
    )
}

fn attach_own_submissions(page: &mut Page, groups: &[Group]) {
    let mut taken = HashSet::new();
    let replicates: Vec<Group> = groups.iter().flat_map(Group::replicates).collect();
    let others = groups.iter().filter(|group| !group.spec.is_pooled());
    for (number, group) in (1..).zip(others.chain(&replicates)) {
        let name = files::unique_name(group.label(), number, &mut taken);
        page.attach(
            &format!("submissions/{name}.csv"),
            submission_of(&group.rows),
        );
    }
}
