//! The ways in which an outside program plays 2048.

pub mod move_by_move;
mod output_txt;

use std::sync::Arc;

use self::move_by_move::{ILLEGAL_MOVES, MoveByMove};
use crate::domain::Protocol;
use crate::experiment::{ProgramKey, choice, switch};

pub const ALL: &[Protocol] = &[
    Protocol {
        name: "stdio",
        placeholders: &["seed"],
        is_self_reported: false,
        answers_in_turns: true,
        lasts: false,
        engine: MoveByMove::engine,
    },
    Protocol {
        name: "jsonl",
        placeholders: &[],
        is_self_reported: false,
        answers_in_turns: true,
        lasts: true,
        engine: MoveByMove::engine,
    },
    Protocol {
        name: "output-txt",
        placeholders: &["seed"],
        is_self_reported: true,
        answers_in_turns: false,
        lasts: false,
        engine: |program, _| Arc::new(output_txt::SelfPlayer::new(program)),
    },
];

/// `adapter.py` reads the last two.
pub const KEYS: &[ProgramKey] = &[
    ProgramKey::ACTIONS,
    ILLEGAL_MOVES,
    ProgramKey::new("board", |node, key| {
        choice(node, key, &["values", "exponents", "onehot"])
    })
    .only_for_python(),
    ProgramKey::new("numpy", switch).only_for_python(),
];
