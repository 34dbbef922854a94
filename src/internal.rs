//! What this package's own programs and benchmarks need. It is no part of the library's interface and may change.

pub use crate::cli::main_2048;
use crate::domain::{Game2048, Slider};
use crate::games::game2048::lanes::InstructionSet;
use crate::games::game2048::play::{Appraisal, Player, Position};
use crate::games::game2048::solvers::dijkstra::Dijkstra;
use crate::games::game2048::solvers::ntuple;
use crate::games::game2048::{Board, solvers};
use crate::games::slider::dataset::NamedPuzzle;
use crate::games::slider::{Puzzle, recipe};
use crate::search::Limits;
use crate::{Cancel, Context, Solvers};

/// Does some fixed work, and returns the nodes that it expanded.
pub type Workload = Box<dyn FnMut() -> u64>;

/// A built-in 2048 variant appraising some boards. Panics on a wrong label.
pub fn appraising(label: &str, boards: &[Board]) -> Workload {
    let (player, _) = label
        .parse()
        .and_then(|label| solvers::player(&label))
        .expect("the label is valid");
    workload(player, boards)
}

/// The same for a `dijkstra` variant, on each instruction set that this processor has.
pub fn appraising_on_each_instruction_set(
    label: &str,
    boards: &[Board],
) -> Vec<(&'static str, Workload)> {
    let params = Solvers::built_in()
        .resolve::<Game2048>(label)
        .map(|(_, params)| params)
        .expect("the label is valid");
    let each = InstructionSet::available().into_iter();
    each.map(|set| {
        (
            set.name(),
            workload(Box::new(Dijkstra::new(&params, set)), boards),
        )
    })
    .collect()
}

fn workload(mut player: Box<dyn Player>, boards: &[Board]) -> Workload {
    let positions = Vec::from_iter(
        (0..)
            .zip(boards)
            .map(|(key, &board)| Position { board, key }),
    );
    let mut appraisals = vec![Appraisal::default(); positions.len()];
    Box::new(move || {
        let seats = player.seats();
        for (positions, appraisals) in positions.chunks(seats).zip(appraisals.chunks_mut(seats)) {
            player
                .appraise_all(positions, appraisals, &mut Context::default())
                .expect("nothing limits the search");
        }
        appraisals
            .iter()
            .filter_map(|appraisal| appraisal.counters)
            .map(|counters| counters.expanded)
            .sum()
    })
}

/// A built-in slider variant at work on a puzzle, if it solves it within `states`. Panics on a wrong label.
pub fn solving(label: &str, puzzle: &Puzzle, states: u64) -> Option<Workload> {
    let solvers = Solvers::built_in();
    let (entry, params) = solvers
        .resolve::<Slider>(label)
        .expect("the label is valid");
    let engine = (entry.prepare)(&params, "".as_ref())
        .expect("the solver needs no file")
        .engine;
    let inputs = [NamedPuzzle::new(String::new(), puzzle.clone()).into()];
    let solve = move || {
        let (limits, mut nodes) = (
            Limits {
                states: Some(states),
                ..Limits::default()
            },
            None,
        );
        engine.run(&inputs, limits, &Cancel::default(), &mut |_, attempt| {
            nodes = attempt.expanded.filter(|_| attempt.outcome.is_success())
        });
        nodes
    };
    solve().map(|_| Box::new(move || solve().unwrap_or(0)) as Workload)
}

/// The first puzzles of the recipe.
pub fn puzzles(count: usize, seed: u64) -> Vec<Puzzle> {
    recipe::generate(count, seed)
        .map(|named| named.puzzle)
        .collect()
}

/// Writes `ntuple` weights learned from a few games.
pub fn train(path: &std::path::Path, games: u64) -> crate::Result<()> {
    let mut weights = ntuple::Weights::untrained()?;
    ntuple::train(
        &mut weights,
        ntuple::Goal::Games(games),
        (1, 1),
        &Cancel::default(),
        |_, _| {},
    );
    weights.save(path)
}
