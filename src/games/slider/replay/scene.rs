//! A solution as text, as a picture and as JSON.

use std::sync::Arc;

use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::departure::Departure;
use super::picture;
use crate::Direction;
use crate::games::slider::drawing::{self, CELL_WIDTH, Trails, View};
use crate::games::slider::report::steps;
use crate::games::slider::{Cell, Puzzle};
use crate::report::replay::{Assets, Room, Scene};
use crate::words::{counted, printable};

/// One variant's solution.
pub struct Track {
    pub variant: Arc<str>,
    pub moves: Vec<Direction>,
    /// The tiles at the start, and after each move.
    pub places: Vec<Vec<Cell>>,
}

impl Track {
    pub fn new(puzzle: &Puzzle, variant: &str, moves: Vec<Direction>) -> Self {
        let places = steps::steps(puzzle, &moves)
            .into_iter()
            .map(|step| step.tiles)
            .collect();
        Self {
            variant: variant.into(),
            moves,
            places,
        }
    }

    /// A shorter track stays at its end.
    fn tiles_at(&self, step: usize) -> &[Cell] {
        &self.places[step.min(self.moves.len())]
    }

    /// Up to a step, and within a view.
    fn trails(&self, step: usize, view: &View) -> Trails {
        let mut trails = Trails::new();
        for [before, after] in self.places.array_windows().take(step) {
            for (tile, (&from, &to)) in before.iter().zip(after).enumerate() {
                trails.extend(view.between(from, to).map(|cell| (cell, tile)));
            }
        }
        trails
    }

    fn lines(&self, puzzle: &Puzzle, step: usize, view: &View) -> Vec<String> {
        drawing::lines(puzzle, self.tiles_at(step), &self.trails(step, view), view)
    }
}

pub struct PuzzleScene {
    pub name: Arc<str>,
    pub puzzle: Puzzle,
    pub own: Track,
    pub shortest: Track,
    pub is_shortest_proven: bool,
    pub departure: Option<Departure>,
}

impl PuzzleScene {
    /// Where the move that left the shortest solution took the tiles that it moved.
    fn first_astray(&self) -> Vec<Cell> {
        let Some(Departure { number, .. }) = self.departure else {
            return Vec::new();
        };
        let moved = self.own.places[number - 1]
            .iter()
            .zip(&self.own.places[number]);
        moved
            .filter(|(from, to)| from != to)
            .map(|(_, &to)| to)
            .collect()
    }

    /// The shortest known solution, unless its own is as short.
    fn shorter(&self) -> Option<&Track> {
        (self.shortest.moves.len() < self.own.moves.len()).then_some(&self.shortest)
    }
}

impl Scene for PuzzleScene {
    fn text(&self, step: usize, room: Room) -> String {
        const GAP: &str = "    ";
        let Self { puzzle, own, .. } = self;
        let mut status = match step {
            0 => "The start".into(),
            _ => format!(
                "After move {step} of {}: {}",
                own.moves.len(),
                own.moves[step - 1]
            ),
        };
        let view = View::following(puzzle, own.tiles_at(step), room.less(2));
        let mut lines = own.lines(puzzle, step, &view);
        let has_room_for_two = 2 * CELL_WIDTH * puzzle.cols() + GAP.len() <= room.columns;
        if let Some(shorter) = self.shorter().filter(|_| has_room_for_two) {
            status += ". On the right is the shortest known solution";
            for (line, other) in lines.iter_mut().zip(shorter.lines(puzzle, step, &view)) {
                line.extend([GAP, &other]);
            }
        }
        lines.extend(view.key(puzzle, own.tiles_at(step)));
        format!("{status}.\n{}\n", lines.join("\n"))
    }

    fn picture(&self) -> Markup {
        let tracks: Vec<_> = [&self.own].into_iter().chain(self.shorter()).collect();
        let window = picture::window(&self.puzzle, &tracks);
        let rings = [self.first_astray(), Vec::new()];
        html! {
            div.tracks {
                @for (track, rings) in tracks.into_iter().zip(rings) {
                    figure {
                        (picture::svg(&self.puzzle, track, &window, &rings))
                        figcaption {
                            (printable(&track.variant)) ": " (counted(track.moves.len(), "move"))
                            @if !rings.is_empty() { ". Rings show where its first wrong move leads." }
                        }
                    }
                }
            }
        }
    }

    fn data(&self) -> Json {
        json!({ "moves": Direction::spell(&self.own.moves) })
    }

    fn assets(&self) -> Assets {
        Assets {
            name: "slider",
            script: include_str!("scene.js"),
            style: include_str!("scene.css"),
        }
    }

    fn to_json(&self) -> Json {
        let Self { own, shortest, .. } = self;
        let trail = |tile: usize| {
            own.places
                .iter()
                .map(|tiles| [tiles[tile].row, tiles[tile].col])
                .collect::<Vec<_>>()
        };
        json!({
            "variant": own.variant,
            "puzzle": self.name,
            "moves": Direction::spell(&own.moves),
            "length": own.moves.len(),
            "trails": (0..self.puzzle.sources().len()).map(trail).collect::<Vec<_>>(),
            "departure": self.departure.as_ref().map(Departure::to_json),
            "shortest": {
                "variant": shortest.variant,
                "moves": Direction::spell(&shortest.moves),
                "length": shortest.moves.len(),
                "proven": self.is_shortest_proven,
            },
        })
    }
}
