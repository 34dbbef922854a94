//! A report at a glance, for a terminal or a notebook.

use serde::Serialize;

use super::page::Finding;
use super::{Chapter, html, ranking};
use crate::analysis::Ranking;
use crate::words::printable;

#[derive(Serialize)]
pub struct Overview {
    /// What puts every finding in doubt.
    pub(super) warnings: Vec<String>,
    /// The main tables and findings, as text.
    #[serde(skip)]
    pub tables: String,
    pub(super) answers: Vec<GameAnswer>,
    pub(super) cautions: Vec<String>,
    /// The report's SVG files.
    pub(super) plots: Vec<String>,
}

/// What a notebook shows of one game.
#[derive(Serialize)]
pub(super) struct GameAnswer {
    finding: String,
    /// The best variants, as HTML.
    table: String,
    /// The file in the report's folder that pictures them.
    picture: Option<String>,
}

impl GameAnswer {
    pub fn new(chapter: &Chapter, ranking: &Ranking) -> Self {
        const MOST_SHOWN: usize = 30;
        let table = ranking::table_with_times(ranking, &ranking.first_few(MOST_SHOWN));
        Self {
            finding: chapter
                .findings
                .first()
                .map(Finding::text)
                .unwrap_or_default(),
            table: html::table(&table).into_string(),
            picture: chapter.picture.as_ref().map(|figure| figure.file.clone()),
        }
    }
}

impl Overview {
    pub fn text(&self) -> String {
        as_notes(&self.warnings) + &self.tables + &as_notes(&self.cautions)
    }
}

fn as_notes(cautions: &[String]) -> String {
    let note = |caution: &String| format!("Note: {}\n", printable(caution));
    cautions.iter().map(note).collect()
}
