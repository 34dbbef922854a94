//! Summaries and findings become tables, plots and pages.

pub mod benchmarks;
pub mod comparison;
mod failures;
mod findings;
mod folder;
mod game2048;
mod game2048_plots;
mod html;
pub mod learning_curve;
mod markdown;
pub mod numbers;
mod page;
mod plot;
mod provenance;
mod slider;
mod slider_plots;
pub mod steps;
mod table;

use std::path::Path;

use self::folder::Folder;
use self::page::Page;
pub use self::provenance::mixed_machines;
pub use self::table::Table;
use crate::analysis::game2048::Standing;
use crate::analysis::slider::Standings;
use crate::words::printable;
use crate::{Result, Results};

/// Lists the files that a report wrote, and that the next one may replace.
const LEDGER: &str = ".report-files";

impl Results {
    /// Draws the report into a folder. It replaces only files that an earlier report wrote there.
    pub fn write_report(&self, folder: impl AsRef<Path>) -> Result<()> {
        write(self, folder.as_ref()).map(drop)
    }
}

/// Fails if a report could not be written to the folder, so that a run can say so before its work.
pub fn check_folder(folder: &Path) -> Result<()> {
    Folder::open(folder, LEDGER)?.check([
        "index.html",
        "README.md",
        "game2048.csv",
        "slider.csv",
        "submission.csv",
    ])
}

/// Writes the report, and returns its gist for a terminal.
pub fn write(results: &Results, folder: &Path) -> Result<String> {
    let (games, puzzles) = (Standing::all(results), Standings::new(results));
    let mut page = Page::new(&results.manifest.experiment.name);
    let mut gist = String::new();
    page.paragraph(provenance::scope(results));
    findings::add(&mut page, &games, &puzzles);
    let cautions = provenance::cautions(results, &games);
    page.cautions(&cautions);
    if !games.is_empty() {
        game2048::add(&mut page, &games)?;
        gist += &(game2048::brief(&games).text() + "\n");
    }
    if !puzzles.groups.is_empty() {
        slider::add(&mut page, &puzzles)?;
        gist += &(slider::brief(&puzzles).text() + "\n");
    }
    failures::add(&mut page, &games, &puzzles);
    provenance::add(&mut page, results);
    Folder::open(folder, LEDGER)?.replace_with(&page.into_files())?;
    Ok(cautions.iter().fold(gist, |gist, caution| {
        gist + "Note: " + &printable(caution) + "\n"
    }))
}
