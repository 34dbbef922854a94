//! Summaries and findings become tables, plots and pages.

pub mod benchmarks;
pub mod comparison;
mod failures;
pub mod findings;
mod folder;
mod html;
mod markdown;
pub mod numbers;
pub mod page;
pub mod plot;
mod provenance;
pub mod table;

use std::path::Path;

use self::folder::Folder;
use self::page::Page;
pub use self::provenance::mixed_machines;
pub use self::table::Table;
use crate::games::game2048::standings::Standing;
use crate::games::slider::standings::Standings;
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
        crate::games::game2048::report::tables::add(&mut page, &games)?;
        gist += &(crate::games::game2048::report::tables::brief(&games).text() + "\n");
    }
    if !puzzles.groups.is_empty() {
        crate::games::slider::report::tables::add(&mut page, &puzzles)?;
        gist += &(crate::games::slider::report::tables::brief(&puzzles).text() + "\n");
    }
    failures::add(&mut page, &games, &puzzles);
    provenance::add(&mut page, results);
    Folder::open(folder, LEDGER)?.replace_with(&page.into_files())?;
    Ok(cautions.iter().fold(gist, |gist, caution| {
        gist + "Note: " + &printable(caution) + "\n"
    }))
}
