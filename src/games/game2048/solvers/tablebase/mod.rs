//! The strongest player. Where the large tiles lie in a known formation it looks the best move up
//! in a table, and elsewhere it searches its way into one.

mod contents;
mod evaluation;
mod file;
mod formation;
mod index;
mod search;
mod table;
mod view;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::SystemTime;

pub use self::contents::{Format, Size};
use self::file::Tables;
pub use self::file::{Progress, write_tables};
use self::formation::{Formation, Shape};
use self::search::Search;
use self::table::LEAVING;
use self::view::View;
use super::{LoadedFile, Prepared};
use crate::games::game2048::Board;
use crate::games::game2048::play::{Appraisal, Player, Position, Source};
use crate::games::game2048::rules::risk::Risks;
use crate::search::Counters;
use crate::{Context, Description, Direction, Error, Param, Params, Result, Stop, files};

pub fn description() -> Description {
    Description::new(
        "tablebase",
        "plays by exact tables from `harness 2048 prepare`, and searches where they do not apply",
    )
    .version(2)
    .param(
        Param::file("tables").about("the file that was prepared, relative to the experiment file"),
    )
    .param(Param::integer("effort", 50, 1..=1_000_000).about(
        "boards to search for a move, tripled for the third to the eighth tile of 64 or more",
    ))
}

pub fn prepare(params: &Params, folder: &Path) -> Result<Prepared, String> {
    let path = params.text("tables");
    let tables = shared(&folder.join(path)).map_err(|error| error.to_string())?;
    let file = Some(LoadedFile {
        path: path.into(),
        hash: files::fingerprint(tables.checksum),
    });
    let effort = params.integer("effort") as u64;
    let make = move || Tablebase {
        tables: Arc::clone(&tables),
        search: Search::new(effort),
    };
    Ok(Prepared {
        file,
        ..Prepared::new(make)
    })
}

/// Variants that name one file share one copy in memory.
fn shared(path: &Path) -> Result<Arc<Tables>> {
    type Version = (PathBuf, SystemTime);
    static LOADED: Mutex<Vec<(Version, Weak<Tables>)>> = Mutex::new(Vec::new());
    let version = || Ok((path.canonicalize()?, path.metadata()?.modified()?));
    let version = version().map_err(|cause: std::io::Error| {
        let cure = "check the path, or write the tables with `harness 2048 prepare`";
        Error::in_file(path, format!("{cause}; {cure}"))
    })?;
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let mut known = loaded.iter().filter(|(known, _)| *known == version);
    if let Some(tables) = known.find_map(|(_, tables)| tables.upgrade()) {
        return Ok(tables);
    }
    let tables = Arc::new(Tables::load(path)?);
    loaded.push((version, Arc::downgrade(&tables)));
    Ok(tables)
}

struct Tablebase {
    tables: Arc<Tables>,
    search: Search,
}

impl Tablebase {
    /// The risk of each legal move, from the table with the most free cells that can be trusted.
    fn look_up(&self, board: Board) -> Option<[Option<f32>; 4]> {
        let all = &self.tables.all;
        let risks_in = |shape: Shape, view: View| {
            let exponents = view.of(board).exponents;
            let formation = self.tables.contents.formation_of(shape, exponents)?;
            let table = all.iter().find(|table| table.formation == formation)?;
            let mut risks = view.undo(table.appraise(formation.masked(exponents), all));
            // A table stops at its target, and does not see the next spawn end the game.
            let mut next_spawn = Risks::new(1);
            for (risk, direction) in risks.iter_mut().zip(Direction::ALL) {
                let ending = next_spawn.of_move(board, direction).unwrap_or(0.0) as f32;
                *risk = risk.map(|risk| risk.max(ending));
            }
            let limit = most_risk(formation);
            let has_good_move = risks.iter().flatten().any(|&risk| risk < limit);
            has_good_move.then_some(risks)
        };
        let risks_of = |shape| View::all().find_map(|view| risks_in(shape, view));
        risks_of(Shape::Five).or_else(|| risks_of(Shape::Six))
    }
}

/// Past this a search does better, since it may move the locked tiles. That seldom helps on the way
/// to a large target.
fn most_risk(formation: Formation) -> f32 {
    match formation.target_tile() {
        256.. => LEAVING - 0.01,
        _ => 0.3,
    }
}

impl Player for Tablebase {
    fn appraise(&mut self, position: Position, context: &mut Context) -> Result<Appraisal, Stop> {
        let in_percent = |shortfall: f32| 100.0 * (1.0 - f64::from(shortfall));
        let (source, shortfalls, expanded) = match self.look_up(position.board) {
            Some(risks) => (Source::Table, risks, 1),
            None => (
                Source::Search,
                self.search.appraise(position.board, context)?,
                self.search.expanded,
            ),
        };
        let values = shortfalls.map(|shortfall| shortfall.map(in_percent));
        let counters = Counters {
            generated: 4 * expanded,
            expanded,
        };
        Ok(Appraisal {
            source: Some(source),
            ..Appraisal::of(values, counters)
        })
    }
}
