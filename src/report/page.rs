//! A report as a list of blocks, whatever it is rendered as. All text in it is plain; the renderers escape it.

use super::plot::Figure;
use super::{Table, html, markdown};
use crate::words::{grouped, printable};

/// A page shows at most this many rows of a table, so that its size does not grow with the experiment's.
const MOST_ROWS: usize = 200;

/// An answer in a line, and the figures behind it.
pub struct Finding {
    pub headline: String,
    pub evidence: String,
}

pub enum Block {
    Section(String),
    Paragraph(String),
    Findings(Vec<Finding>),
    Caution(String),
    Table {
        title: String,
        note: String,
        table: Table,
        is_folded: bool,
    },
    Figures(Vec<Figure>),
    /// Files beside the page, with what each holds.
    Links(Vec<(String, String)>),
}

pub struct Page {
    pub title: String,
    pub blocks: Vec<Block>,
    files: Vec<(String, Vec<u8>)>,
}

impl Page {
    pub fn new(title: &str) -> Self {
        Self {
            title: printable(title),
            blocks: Vec::new(),
            files: Vec::new(),
        }
    }

    pub fn section(&mut self, title: &str) {
        self.blocks.push(Block::Section(printable(title)));
    }

    pub fn paragraph(&mut self, text: impl AsRef<str>) {
        self.blocks.push(Block::Paragraph(printable(text.as_ref())));
    }

    pub fn findings(&mut self, findings: impl IntoIterator<Item = Finding>) {
        let clean = |one: Finding| Finding {
            headline: printable(&one.headline),
            evidence: printable(&one.evidence),
        };
        self.blocks
            .push(Block::Findings(findings.into_iter().map(clean).collect()));
    }

    pub fn cautions(&mut self, cautions: &[String]) {
        self.blocks
            .extend(cautions.iter().map(|text| Block::Caution(printable(text))));
    }

    /// A table without rows is left out.
    pub fn table(&mut self, title: &str, note: &str, table: Table) {
        self.add_table(title, note, table, false);
    }

    /// A table that is shown on request.
    pub fn folded_table(&mut self, title: &str, note: &str, table: Table) {
        self.add_table(title, note, table, true);
    }

    fn add_table(&mut self, title: &str, note: &str, mut table: Table, is_folded: bool) {
        let mut note = printable(note);
        if table.len() > MOST_ROWS {
            note += &format!(
                " These are the first {MOST_ROWS} of {} rows.",
                grouped(table.len())
            );
        }
        for column in &mut table.columns {
            column.cells = column
                .cells
                .iter()
                .take(MOST_ROWS)
                .map(|cell| printable(cell))
                .collect();
        }
        if table.len() > 0 {
            self.blocks.push(Block::Table {
                title: printable(title),
                note,
                table,
                is_folded,
            });
        }
    }

    pub fn figures(&mut self, figures: Vec<Figure>) {
        self.files.extend(
            figures
                .iter()
                .map(|figure| (figure.file.clone(), figure.svg.clone().into_bytes())),
        );
        self.blocks.push(Block::Figures(figures));
    }

    /// Adds a file beside the page.
    pub fn attach(&mut self, name: &str, contents: Vec<u8>) {
        self.files.push((name.into(), contents));
    }

    pub fn links(&mut self, links: &[(&str, &str)]) {
        self.blocks.push(Block::Links(
            links
                .iter()
                .map(|&(file, about)| (file.into(), about.into()))
                .collect(),
        ));
    }

    /// Every file of the report, the pages last.
    pub fn into_files(self) -> Vec<(String, Vec<u8>)> {
        let pages = [
            ("README.md", markdown::render(&self)),
            ("index.html", html::render(&self)),
        ];
        self.files
            .into_iter()
            .chain(pages.map(|(name, text)| (name.into(), text.into_bytes())))
            .collect()
    }
}
