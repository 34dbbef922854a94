//! A recorded game as text, as a picture and as JSON.

use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::review::{Disagreement, Judgement, Mistake};
use super::{Recording, Review};
use crate::Direction;
use crate::domain::Outcome;
use crate::games::game2048::drawing::draw_board;
use crate::games::game2048::rules::risk::Blunder;
use crate::report::replay::{Assets, Room, Scene};
use crate::words::grouped;

pub struct GameScene {
    pub variant: String,
    pub seed: u64,
    pub outcome: Outcome,
    pub game: Recording,
    pub review: Review,
}

impl Scene for GameScene {
    fn text(&self, step: usize, room: Room) -> String {
        let Recording {
            actions,
            boards,
            scores,
        } = &self.game;
        let status = match actions.get(step) {
            Some(direction) => format!(
                "Move {} of {}: {direction} is played here",
                step + 1,
                actions.len()
            ),
            None => "The end".into(),
        };
        format!(
            "{status}. Score: {}\n{}",
            grouped(scores[step]),
            draw_board(boards[step], room.less(1).lines)
        )
    }

    fn picture(&self) -> Markup {
        let board = self.game.last_board();
        let shape = board.size().if_small();
        let shape = shape.map(|size| format!("--rows: {}; --cols: {}", size.rows, size.cols));
        html! {
            div.board style=[shape] {
                @for (exponent, tile) in board.own_exponents().zip(board.own_tiles()) {
                    b data-power=(exponent) { @if tile > 0 { (tile) } }
                }
            }
        }
    }

    fn data(&self) -> Json {
        let spawns = (0..self.game.actions.len()).map(|step| self.spawn_after(step));
        json!({
            "start": self.game.boards[0].own_exponents().collect::<Vec<_>>(),
            "cols": self.game.boards[0].size().cols,
            "moves": Direction::spell(&self.game.actions),
            "spawns": spawns.collect::<String>(),
        })
    }

    fn assets(&self) -> Assets {
        Assets {
            name: "game2048",
            script: include_str!("scene.js"),
            style: include_str!("scene.css"),
        }
    }

    fn to_json(&self) -> Json {
        let blunder = |&(step, blunder): &(usize, Blunder)| {
            json!({
                "move": step + 1,
                "board": self.game.boards[step].own_tiles(),
                "played": self.game.actions[step].letter(),
                "risk": blunder.risk,
                "safest": blunder.safest.letter(),
                "safest_risk": blunder.safest_risk,
            })
        };
        let mistake = |&Mistake { step, best, cost }: &Mistake| {
            json!({
                "move": step + 1,
                "board": self.game.boards[step].own_tiles(),
                "played": self.game.actions[step].letter(),
                "best": best.letter(),
                "cost": cost,
            })
        };
        let mistakes = self.review.mistakes.as_ref();
        json!({
            "mistakes": mistakes.map(|all| all.iter().map(mistake).collect::<Vec<_>>()),
            "variant": self.variant,
            "seed": self.seed,
            "outcome": self.outcome,
            "score": self.game.score(),
            "actions": Direction::spell(&self.game.actions),
            "horizon": self.review.horizon,
            "blunders": self.review.blunders.iter().map(blunder).collect::<Vec<_>>(),
            "judge": self.review.judgement.as_ref().map(|judgement| self.judgement_json(judgement)),
        })
    }
}

impl GameScene {
    /// A digit in base 32: the new tile's cell, plus 16 if it is a 4.
    fn spawn_after(&self, step: usize) -> char {
        let (slid, _) = self.game.boards[step]
            .slide(self.game.actions[step])
            .expect("it was legal");
        let cells = slid
            .own_exponents()
            .zip(self.game.boards[step + 1].own_exponents());
        let changed = (0..)
            .zip(cells)
            .find(|(_, (before, after))| before != after);
        let (cell, (_, exponent)) = changed.expect("a tile spawned");
        let digit = cell + 16 * u32::from(exponent == 2);
        char::from_digit(digit, 32).expect("it is below 32")
    }

    fn judgement_json(&self, judgement: &Judgement) -> Json {
        let disagreement = |&Disagreement {
                                step,
                                preferred,
                                loss,
                            }: &Disagreement| {
            json!({
                "move": step + 1,
                "board": self.game.boards[step].own_tiles(),
                "played": self.game.actions[step].letter(),
                "preferred": preferred.letter(),
                "loss": loss,
            })
        };
        json!({
            "variant": judgement.judge,
            "agreements": judgement.agreements,
            "disagreements": judgement.disagreements.iter().map(disagreement).collect::<Vec<_>>(),
        })
    }
}
