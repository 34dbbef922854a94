//! A report as a list of blocks, whatever it is rendered as. All text in it is plain; the renderers
//! escape it.

use super::Table;
use super::plot::Figure;
use super::replay::Replay;
use crate::words::{grouped, printable, with_quotes};

/// The most rows shown of a table, so that a page's size does not grow with the experiment's.
pub const MOST_ROWS: usize = 200;

/// An answer in a line, and why.
#[derive(Clone)]
pub struct Finding {
    pub headline: String,
    pub reason: String,
    /// The tests behind it, which are shown on request.
    pub details: String,
}

impl Finding {
    pub fn new(headline: impl AsRef<str>, reason: impl AsRef<str>) -> Self {
        Self {
            headline: printable(headline.as_ref()),
            reason: printable(reason.as_ref().trim()),
            details: String::new(),
        }
    }

    pub fn with_details(self, details: impl AsRef<str>) -> Self {
        Self {
            details: printable(details.as_ref().trim()),
            ..self
        }
    }

    /// All of it, for a terminal.
    pub fn text(&self) -> String {
        let parts = [&self.headline, &self.reason, &self.details];
        let parts = parts.into_iter().filter(|part| !part.is_empty());
        parts.map(String::as_str).collect::<Vec<_>>().join(" ")
    }
}

/// A game's first finding, with a picture of its variants.
pub struct Answer {
    pub finding: Finding,
    pub picture: Option<Figure>,
}

/// A file beside the page.
pub struct File {
    pub name: String,
    pub contents: Vec<u8>,
}

pub struct Link {
    pub file: &'static str,
    /// What the file holds.
    pub about: &'static str,
}

/// A replay in a report.
pub struct Embedded {
    pub heading: String,
    pub replay: Replay,
    /// Shows it by itself.
    pub command: String,
}

/// A table on a page.
pub struct Exhibit {
    pub title: String,
    pub note: String,
    /// With all its rows.
    pub table: Table,
    pub is_folded: bool,
    /// Set for a main table.
    pub latex_file: Option<String>,
    /// Empty until the page is rendered.
    pub csv_file: String,
}

impl Exhibit {
    /// Leaves what a page shows of it.
    pub fn cut_to_size(&mut self) {
        if self.table.len() > MOST_ROWS {
            let rows = grouped(self.table.len());
            self.note +=
                &format!(" These are the first {MOST_ROWS} of {rows} rows; its file has all.");
        }
        self.table.truncate(MOST_ROWS);
        for column in &mut self.table.columns {
            for text in column.cells.iter_mut().chain([&mut column.heading]) {
                *text = printable(text);
            }
        }
    }

    /// Each with the name of its format.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let latex = self.latex_file.as_ref().map(|file| ("LaTeX", file));
        [("CSV", &self.csv_file)].into_iter().chain(latex)
    }
}

pub enum Block {
    Section(String),
    Paragraph(String),
    /// A paragraph in small print.
    Footnote(String),
    Answers(Vec<Answer>),
    Findings(Vec<Finding>),
    Caution(String),
    Table(Exhibit),
    /// Lines that are shown as they are.
    Listing {
        title: String,
        text: String,
        is_folded: bool,
    },
    Figures(Vec<Figure>),
    Replays {
        title: String,
        replays: Vec<Embedded>,
        is_folded: bool,
    },
    Links(Vec<Link>),
}

/// A whole page, or a part of one.
#[derive(Default)]
pub struct Page {
    pub blocks: Vec<Block>,
    pub files: Vec<File>,
}

impl Page {
    pub fn append(&mut self, part: Self) {
        self.blocks.extend(part.blocks);
        self.files.extend(part.files);
    }

    pub fn section(&mut self, title: &str) {
        self.blocks.push(Block::Section(printable(title)));
    }

    pub fn paragraph(&mut self, text: impl AsRef<str>) {
        self.blocks.push(Block::Paragraph(printable(text.as_ref())));
    }

    pub fn findings(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.blocks
            .push(Block::Findings(findings.into_iter().collect::<Vec<_>>()));
    }

    pub fn cautions(&mut self, cautions: &[String]) {
        for text in cautions {
            self.blocks
                .push(Block::Caution(printable(&with_quotes(text))));
        }
    }

    /// A table without rows is left out.
    pub fn table(&mut self, title: &str, note: &str, table: Table) {
        self.add_table(title, note, table, false, None);
    }

    /// A table that is also written as LaTeX, to `NAME.tex`.
    pub fn main_table(&mut self, name: &str, title: &str, note: &str, table: Table) {
        self.add_table(title, note, table, false, Some(format!("{name}.tex")));
    }

    /// A table that is shown on request.
    pub fn folded_table(&mut self, title: &str, note: &str, table: Table) {
        self.add_table(title, note, table, true, None);
    }

    fn add_table(
        &mut self,
        title: &str,
        note: &str,
        table: Table,
        is_folded: bool,
        latex_file: Option<String>,
    ) {
        if table.len() > 0 {
            self.blocks.push(Block::Table(Exhibit {
                title: printable(title),
                note: printable(note),
                table,
                is_folded,
                latex_file,
                csv_file: String::new(),
            }));
        }
    }

    pub fn listing(&mut self, title: &str, text: &str, is_folded: bool) {
        self.blocks.push(Block::Listing {
            is_folded,
            title: printable(title),
            text: text.lines().map(printable).collect::<Vec<_>>().join("\n"),
        });
    }

    pub fn figures(&mut self, figures: impl IntoIterator<Item = Figure>) {
        self.blocks
            .push(Block::Figures(figures.into_iter().collect::<Vec<_>>()));
    }

    /// Those of one variant. All but the first variant's are shown on request.
    pub fn replays(&mut self, variant: &str, replays: Vec<Embedded>) {
        let is_folded = self
            .blocks
            .iter()
            .any(|block| matches!(block, Block::Replays { .. }));
        self.blocks.push(Block::Replays {
            title: format!("Replays of {}", printable(variant)),
            replays,
            is_folded,
        });
    }

    pub fn all_tables(&mut self) -> impl Iterator<Item = &mut Exhibit> {
        self.blocks.iter_mut().filter_map(|block| match block {
            Block::Table(exhibit) => Some(exhibit),
            _ => None,
        })
    }

    /// Marks the rows of some variants, in each table that has a column of variants.
    pub fn mark_variants(&mut self, labels: &[&str]) {
        for Exhibit { table, .. } in self.all_tables() {
            if let Some(column) = table
                .columns
                .iter()
                .find(|column| column.heading == "Variant")
            {
                let is_marked = |&row: &usize| labels.contains(&&*column.cells[row]);
                table.marked = (0..table.len()).filter(is_marked).collect();
            }
        }
    }

    pub fn all_figures(&mut self) -> Vec<&mut Figure> {
        let mut all = Vec::new();
        for block in &mut self.blocks {
            match block {
                Block::Figures(figures) => all.extend(figures),
                Block::Answers(answers) => {
                    all.extend(answers.iter_mut().flat_map(|answer| &mut answer.picture));
                }
                _ => {}
            }
        }
        all
    }

    /// Adds a file beside the page.
    pub fn attach(&mut self, name: &str, contents: Vec<u8>) {
        self.files.push(File {
            name: name.into(),
            contents,
        });
    }

    pub fn links(&mut self, links: impl Into<Vec<Link>>) {
        self.blocks.push(Block::Links(links.into()));
    }
}
