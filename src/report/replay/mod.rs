//! One stored game or solution, step by step, for a terminal or a page.

mod gallery;
pub(super) mod html;

use maud::Markup;
use serde_json::Value as Json;

pub use self::gallery::Gallery;
use crate::Result;
use crate::analysis::Group;
use crate::domain::StoredRow;
use crate::store::GameResults;
use crate::words::printable;

/// The variants whose replays a report embeds.
pub const LEADING: usize = 3;

/// A game whose trials `harness replay` can show.
pub trait Replayer {
    /// The flag that names one of its inputs.
    fn flag(&self) -> &'static str;

    /// One row of a variant, step by step. The error says what can be replayed instead.
    fn replay(
        &self,
        results: GameResults,
        group: &Group,
        row: StoredRow,
        options: &ReplayOptions,
    ) -> Result<Replay>;
}

/// What `harness replay` is asked for, besides the row.
pub struct ReplayOptions<'a> {
    pub horizon: Option<u64>,
    pub judge: Option<&'a str>,
}

/// Step 0 is the start, and each later one follows a move.
pub struct Replay {
    pub title: String,
    /// How it ended, and anything else to know, in a few sentences.
    pub summary: String,
    pub last_step: usize,
    /// Sorted by their steps.
    pub marks: Vec<Mark>,
    pub scene: Box<dyn Scene>,
}

/// A step that is worth a look.
pub struct Mark {
    pub step: usize,
    pub text: String,
    /// Set for a fact, such as a blunder, and not for an opinion.
    pub is_grave: bool,
}

/// A terminal's size, in letters.
#[derive(Clone, Copy)]
pub struct Room {
    pub columns: usize,
    pub lines: usize,
}

impl Room {
    /// What is left once some lines are taken.
    pub fn less(self, lines: usize) -> Self {
        Self {
            lines: self.lines.saturating_sub(lines),
            ..self
        }
    }
}

/// How a game shows its steps.
pub trait Scene {
    /// One step, for a terminal.
    fn text(&self, step: usize, room: Room) -> String;

    /// The last step, which is all that shows without JavaScript.
    fn picture(&self) -> Markup;

    /// What the script needs to turn that picture into any step's.
    fn data(&self) -> Json;

    fn assets(&self) -> Assets;

    /// What `harness replay --json` prints.
    fn to_json(&self) -> Json;
}

/// A game's part of a page. The script adds a function to `scenes`, under the name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Assets {
    pub name: &'static str,
    pub script: &'static str,
    pub style: &'static str,
}

impl Replay {
    /// About what it adds to a page.
    pub fn bytes(&self) -> usize {
        html::render(self, 0).into_string().len()
    }

    pub fn page(&self) -> String {
        super::html::document(
            &printable(&self.title),
            html::render(self, 0),
            &[self.scene.assets()],
        )
    }
}
