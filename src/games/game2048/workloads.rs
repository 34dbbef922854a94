//! Fixed work for the benchmarks. A wrong label panics.

use std::path::Path;

use super::play::{Appraisal, Player, Playthrough, Position, play_all};
use super::solvers::dijkstra::Dijkstra;
use super::solvers::ntuple::{Goal, Training, Weights};
use super::solvers::tablebase::{self, Size};
use super::{Board, Game2048, engine};
use crate::experiment::Variant;
use crate::games::Workload;
use crate::search::{InstructionSet, Limits};
use crate::{Cancel, Context, Result};

/// A built-in variant appraising some boards.
pub fn appraising(label: &str, boards: &[Board]) -> Workload {
    workload(engine::player(&*variant(label).engine), boards)
}

/// The same for a `dijkstra` variant, on each instruction set that this processor has.
pub fn appraising_on_each_instruction_set(
    label: &str,
    boards: &[Board],
) -> Vec<(&'static str, Workload)> {
    let params = variant(label).spec.params;
    let named_workload = |set: InstructionSet| {
        let player = Box::new(Dijkstra::new(&params, set));
        (set.name(), workload(player, boards))
    };
    InstructionSet::available()
        .into_iter()
        .map(named_workload)
        .collect()
}

/// Writes `ntuple` weights learned from a few games.
pub fn train(path: &Path, games: u64) -> Result<()> {
    let mut weights = Weights::untrained()?;
    let training = Training {
        goal: Goal::Games(games),
        threads: 1,
        seed: 1,
    };
    training.run(&mut weights, &Cancel::default(), |_, _| {});
    weights.save(path)
}

/// Writes the smallest `tablebase` tables.
pub fn prepare(path: &Path) -> Result<()> {
    tablebase::write_tables(path, Size::Tiny, &Cancel::default(), |_| {})?;
    Ok(())
}

/// Some boards of a `tablebase` variant's games on which it looks its move up.
pub fn looked_up_boards(label: &str, count: usize) -> Vec<Board> {
    const NO_LIMIT: &str = "nothing limits the search";
    let mut player = engine::player(&*variant(label).engine);
    let (mut boards, mut context) = (Vec::new(), Context::default());
    for seed in 0.. {
        let mut played = Playthrough::new(seed);
        while !played.is_over() {
            let board = played.game.board();
            let appraisal = player.appraise(Position { board, key: 0 }, &mut context);
            let counters = appraisal.expect(NO_LIMIT).counters;
            boards.extend(counters.filter(|own| own.expanded == 1).map(|_| board));
            played.step(&mut *player, &mut context).expect(NO_LIMIT);
        }
        if boards.len() >= count {
            break;
        }
    }
    let stride = boards.len() / count;
    boards.into_iter().step_by(stride).take(count).collect()
}

/// What a built-in variant scores on the seeds from 1 up.
pub fn scores(label: &str, games: u64) -> Vec<f64> {
    let mut player = engine::player(&*variant(label).engine);
    let seeds: Vec<u64> = (1..=games).collect();
    let mut scores = Vec::new();
    play_all(
        &mut *player,
        &seeds,
        &mut Context::default(),
        &mut |_, played, _| {
            scores.push(played.game.score() as f64);
        },
    );
    scores
}

fn variant(label: &str) -> Variant<Game2048> {
    Variant::of_label(label, Limits::default(), &engine::built_in()).expect("the label is valid")
}

fn workload(mut player: Box<dyn Player>, boards: &[Board]) -> Workload {
    let positions: Vec<_> = (0..)
        .zip(boards)
        .map(|(key, &board)| Position { board, key })
        .collect();
    let mut appraisals = vec![Appraisal::default(); positions.len()];
    Box::new(move || {
        let size = player.games_at_once();
        for (positions, appraisals) in positions.chunks(size).zip(appraisals.chunks_mut(size)) {
            let ending = player.appraise_all(positions, appraisals, &mut Context::default());
            ending.expect("nothing limits the search");
        }
        let counters = appraisals.iter().filter_map(|appraisal| appraisal.counters);
        counters.map(|counters| counters.expanded).sum()
    })
}
