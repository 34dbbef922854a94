//! `harness 2048 hint`.

use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::Value as Json;

use crate::cli::console::{self, say};
use crate::cli::{args, interrupt};
use crate::games::game2048::Board;
use crate::games::game2048::adviser::Adviser;
use crate::games::game2048::play::{Appraisal, Source};
use crate::games::game2048::rules::risk::{DEFAULT_HORIZON, MAX_HORIZON, Risks};
use crate::games::game2048::solvers::optimal;
use crate::report::{Table, numbers};
use crate::words::counted;
use crate::{Direction, Result, Solvers};

#[derive(clap::Args)]
pub struct Hint {
    /// The tile values, row by row, 0 for empty; 4, 6, 8 or 9 of them make a small board
    #[arg(required = true, allow_negative_numbers = true)]
    board: Vec<String>,
    /// A solver that `harness solvers` lists, FILE.py:FUNCTION, or a command such as ./bot
    /// [default: dijkstra(depth=6,propagation=avg), or optimal on a small board]
    #[arg(long, value_name = "VARIANT")]
    solver: Option<String>,
    /// One of a bot's keys, as in an experiment file
    #[arg(long, value_name = "KEY=VALUE", value_parser = args::key_and_value)]
    set: Vec<(String, String)>,
    /// How many moves ahead the risk of losing is worked out
    #[arg(long, value_name = "N", default_value_t = DEFAULT_HORIZON)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_HORIZON)))]
    horizon: u8,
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
    #[serde(serialize_with = "as_object")]
    values: Vec<MoveValue>,
    #[serde(serialize_with = "as_object")]
    risks: Vec<MoveValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Source>,
}

struct MoveValue {
    direction: Direction,
    value: f64,
}

pub fn hint(args: Hint, solvers: &Solvers) -> Result<()> {
    interrupt::catch(Some(Duration::ZERO), None)?;
    let board = Board::parse_any_size(&args.board.join(" "))?;
    let usual = if board.is_small() {
        optimal::NAME
    } else {
        "dijkstra(depth=6,propagation=avg)"
    };
    let solver = args.solver.as_deref().unwrap_or(usual);
    let adviser = Adviser::new("--solver", solver, &args.set, &solvers.game2048)?;
    let appraisal = match board.legal_moves().next().is_none() {
        true => Appraisal::default(),
        false => adviser.appraise(&[board])?[0],
    };
    let advice = advise(board, &appraisal, args.horizon);
    if args.json {
        return say(serde_json::to_string(&advice).expect("these types always serialise"));
    }
    let Some(choice) = &advice.choice else {
        return say("No move is legal: the game is over.");
    };
    let mut table = Table::of(&advice.risks)
        .text("Move", |row| row.direction)
        .build();
    if !advice.values.is_empty() {
        let values = Table::of(&advice.values).number("Value", MoveValue::rounded);
        table.columns.extend(values.build().columns);
    }
    let heading = format!(
        "Risk of losing within {}",
        counted(args.horizon.into(), "move")
    );
    let risks = Table::of(&advice.risks).number(&heading, |row| numbers::chance(row.value));
    table.columns.extend(risks.build().columns);
    console::print(table.text() + "\n")?;
    let source = match advice.source {
        Some(Source::Table) => ", from a table",
        Some(Source::Search) => ", from a search",
        None => "",
    };
    say(format!("Play {choice}, says {solver}{source}."))
}

/// The legal moves come best first. A solver may name its move without giving any values.
fn advise(board: Board, appraisal: &Appraisal, horizon: u8) -> Advice {
    let value_of = |direction: Direction| appraisal.values[direction as usize];
    let mut moves: Vec<_> = board.legal_moves().collect();
    moves.sort_by(|&a, &b| {
        value_of(b)
            .unwrap_or(0.0)
            .total_cmp(&value_of(a).unwrap_or(0.0))
    });
    let for_each_move = |figure: &mut dyn FnMut(Direction) -> Option<f64>| {
        let entry = |&direction: &Direction| {
            Some(MoveValue {
                direction,
                value: figure(direction)?,
            })
        };
        moves.iter().filter_map(entry).collect()
    };
    let mut risks = Risks::new(horizon);
    Advice {
        choice: appraisal.choice(0).map(|direction| direction.to_string()),
        values: for_each_move(&mut |direction| value_of(direction)),
        risks: for_each_move(&mut |direction| risks.of_move(board, direction)),
        source: appraisal.source,
    }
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
