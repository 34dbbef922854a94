//! The ways in which an outside program plays 2048.

pub mod batches;
pub mod move_by_move;
mod output_txt;

use std::sync::Arc;

use self::move_by_move::{ILLEGAL_MOVES, MoveByMove};
use super::Game2048;
use crate::domain::Protocol;
use crate::experiment::{ProgramKey, choice, switch};

pub const OUTPUT_TXT: &str = "output-txt";

pub const ALL: &[Protocol<Game2048>] = &[
    Protocol {
        name: "stdio",
        placeholders: &["seed"],
        answers_in_turns: true,
        lasts: false,
        engine: MoveByMove::engine,
    },
    Protocol {
        name: "jsonl",
        placeholders: &[],
        answers_in_turns: true,
        lasts: true,
        engine: MoveByMove::engine,
    },
    Protocol {
        name: OUTPUT_TXT,
        placeholders: &["seed"],
        answers_in_turns: false,
        lasts: false,
        engine: |program, _| Arc::new(output_txt::SelfPlayer::new(program)),
    },
];

/// `adapter.py` reads all but `illegal_moves`.
pub const KEYS: &[ProgramKey] = &[
    ProgramKey::ACTIONS,
    ILLEGAL_MOVES,
    ProgramKey::new("board", |node, key| {
        choice(node, key, &["values", "exponents", "onehot"])
    })
    .only_for_python(),
    ProgramKey::new("numpy", switch).only_for_python(),
    batches::BATCH,
];
