//! `harness 2048 hint`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::Value as Json;

use crate::cli::console::{self, say};
use crate::cli::interrupt;
use crate::experiment::Variant;
use crate::games::game2048::play::{Appraisal, Position};
use crate::games::game2048::{Board, Game2048, engine};
use crate::report::Table;
use crate::{Context, Direction, Error, Result, Solvers};

#[derive(clap::Args)]
pub struct Hint {
    /// 16 tile values, row by row, 0 for empty
    #[arg(required = true, allow_negative_numbers = true)]
    board: Vec<String>,
    /// A solver that `harness solvers` lists
    #[arg(long, value_name = "VARIANT")]
    #[arg(default_value = "dijkstra(depth=6,propagation=avg)")]
    solver: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// What a solver makes of a board.
#[derive(Serialize)]
struct Advice {
    /// `None` if the game is over.
    #[serde(rename = "move")]
    choice: Option<String>,
    /// Best first. A solver may name its move without giving any.
    #[serde(serialize_with = "as_object")]
    values: Vec<MoveValue>,
}

struct MoveValue {
    direction: Direction,
    value: f64,
}

pub fn hint(args: Hint, solvers: &Solvers) -> Result<()> {
    interrupt::catch(Some(Duration::ZERO), None)?;
    let board: Board = args.board.join(" ").parse()?;
    let variant = Variant::of_label(&Game2048, &args.solver, solvers)
        .map_err(|cause| Error::Input(format!("--solver: {cause}")))?;
    let advice = advise(&appraise(&variant, board)?);
    if args.json {
        return say(serde_json::to_string(&advice).expect("these types always serialise"));
    }
    let Some(choice) = advice.choice else {
        return say("No move is legal: the game is over.");
    };
    if !advice.values.is_empty() {
        let table = Table::of(&advice.values)
            .text("Move", |row| row.direction)
            .number("Value", MoveValue::rounded);
        console::print(table.build().text() + "\n")?;
    }
    say(format!("Play {choice}, says {}.", args.solver))
}

fn appraise(variant: &Variant, board: Board) -> Result<Appraisal> {
    if board.is_dead() {
        return Ok(Appraisal::default());
    }
    // A fixed key gives the same hint every time.
    let position = Position { board, key: 0 };
    let ask = || engine::player(variant).appraise(position, &mut Context::default());
    let appraisal = catch_unwind(AssertUnwindSafe(ask))
        .map_err(|_| Error::Failed("the solver panicked".into()))?
        .map_err(|stop| Error::Failed(stop.to_string()))?;
    match appraisal.choice(0) {
        Some(direction) if board.slide(direction).is_none() => Err(Error::Failed(format!(
            "the solver chose {direction}, which is illegal on this board"
        ))),
        _ => Ok(appraisal),
    }
}

fn advise(appraisal: &Appraisal) -> Advice {
    let mut values = Vec::new();
    for (direction, value) in Direction::ALL.into_iter().zip(appraisal.values) {
        values.extend(value.map(|value| MoveValue { direction, value }));
    }
    values.sort_by(|a, b| b.value.total_cmp(&a.value));
    let choice = appraisal.choice(0).map(|direction| direction.to_string());
    Advice { choice, values }
}

impl MoveValue {
    fn is_whole(&self) -> bool {
        self.value == self.value as i64 as f64
    }

    fn rounded(&self) -> String {
        let decimals = if self.is_whole() { 0 } else { 2 };
        format!("{:.decimals$}", self.value)
    }

    fn to_json(&self) -> Json {
        if self.is_whole() {
            Json::from(self.value as i64)
        } else {
            Json::from(self.value)
        }
    }
}

fn as_object<S: Serializer>(values: &[MoveValue], serializer: S) -> Result<S::Ok, S::Error> {
    let entry = |value: &MoveValue| (value.direction.to_string(), value.to_json());
    serializer.collect_map(values.iter().map(entry))
}
