//! The ways in which an outside program plays 2048.

mod output_txt;
mod stdio;

use std::sync::Arc;

use crate::domain::Protocol;

pub const ALL: &[Protocol] = &[
    Protocol {
        name: "stdio",
        takes_seed: true,
        is_self_reported: false,
        answers_in_turns: true,
        engine: |program| Arc::new(stdio::MoveByMove(program)),
    },
    Protocol {
        name: "output-txt",
        takes_seed: true,
        is_self_reported: true,
        answers_in_turns: false,
        engine: |program| Arc::new(output_txt::SelfPlayer::new(program)),
    },
];
