//! Solvers that play inside this process: the built-in ones, and a library user's.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::play::{Chooser, Player, Playthrough, play_all, play_timed};
use super::record::Game2048Record;
use super::rules::BoardSize;
use super::rules::game::Setup;
use super::rules::lines::SLIDES;
use super::solvers::optimal::{self, Solution};
use super::solvers::{self, MakePlayer, dijkstra};
use super::{Game, Game2048, Solver};
use crate::domain::{Attempt, AttemptOf, Done, Engine, Outcome, Ready, Registry, SolverEntry};
use crate::experiment::VariantSpec;
use crate::external::Watched;
use crate::search::Limits;
use crate::{Cancel, Context, Description, Direction, Params, Stop};

pub fn built_in() -> Registry<Game2048> {
    let entry = |(description, prepare): (Description, solvers::Prepare)| SolverEntry {
        description,
        prepare: Box::new(move |params: &Params, folder: &Path| prepare(params, folder).map(ready)),
    };
    Registry::new(solvers::all().into_iter().map(entry))
}

fn ready(prepared: solvers::Prepared) -> Ready<Game2048> {
    let watched = prepared.file.map(|file| Watched {
        path: file.path,
        hash: file.hash,
    });
    let engine = InProcess {
        make: prepared.make,
        stores_actions: watched.is_some(),
    };
    Ready {
        watched: watched.into_iter().collect::<Vec<_>>(),
        ..Ready::new(engine)
    }
}

/// A player of an engine whose solver is in a [`Registry`].
pub fn player(engine: &dyn Engine<Game2048>) -> Box<dyn Player> {
    engine
        .player()
        .expect("listed solvers play in this process")
}

/// Fails unless the very solver that played is built in, and can start.
pub fn of_stored(spec: &VariantSpec) -> Result<Arc<dyn Engine<Game2048>>, String> {
    let solvers = built_in();
    let solver = solvers.find(&spec.solver)?;
    let (played, built) = (spec.version, solver.description.version);
    if played != built {
        return Err(format!(
            "version {played} of its solver played, and this build has {built}"
        ));
    }
    let written = spec
        .params
        .iter()
        .map(|(name, value)| (name.clone(), value.to_string()));
    let params = solver.description.resolve(&written.collect())?;
    Ok((solver.prepare)(&params, Path::new(""))?.engine)
}

pub struct InProcess {
    make: MakePlayer,
    /// Set where the harness could not play the game again from its seed alone.
    stores_actions: bool,
}

impl InProcess {
    pub fn of_solver<S: Solver + 'static>(make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        Self {
            make: Box::new(move || Box::new(Chooser(make()))),
            stores_actions: true,
        }
    }
}

impl Engine<Game2048> for InProcess {
    fn player(&self) -> Option<Box<dyn Player>> {
        Some((self.make)())
    }

    fn run(&self, inputs: &[Setup], limits: Limits, cancel: &Cancel, done: Done<Game2048>) {
        build_tables();
        let mut player = (self.make)();
        let mut ended = |index, played, ending| {
            if let Some(attempt) = attempt(&played, ending, self.stores_actions) {
                done(index, attempt);
            }
        };
        let new_context = || Context::new(limits, cancel);
        if player.games_at_once() > 1 && limits.move_seconds.is_none() {
            return play_all(&mut *player, inputs, &mut new_context(), &mut ended);
        }
        for (index, &setup) in inputs.iter().enumerate() {
            let (played, ending) = play_timed(&mut *player, setup, &mut new_context());
            ended(index, played, ending);
        }
    }

    fn batch_size(&self) -> usize {
        /// With several games for each lane, the lanes stay full as games end.
        const GAMES_PER_LANE: usize = 4;
        if self.stores_actions {
            return 1;
        }
        match (self.make)().games_at_once() {
            1 => 1,
            lanes => GAMES_PER_LANE * lanes,
        }
    }
}

/// The rules make their tables on first use, which must not be billed to the first game.
pub fn build_tables() {
    LazyLock::force(&SLIDES);
}

/// The expected score that some legal moves gave away, and that was left to play for if they do not
/// end the game. `None` on the full board.
pub fn regret(setup: Setup, actions: &[Direction]) -> Option<f64> {
    let solution = Solution::of(setup.size.if_small()?);
    let (mut game, mut total) = (Game::of(setup), 0.0);
    for &played in actions {
        total += solution.regret(game.board(), played).0;
        game.play(played);
    }
    Some(total + solution.value(game.board()))
}

/// Fails unless a variant can play a board of this size.
pub fn check_size(spec: &VariantSpec, size: BoardSize) -> Result<(), String> {
    let built_in = (!spec.is_users()).then_some(&*spec.solver);
    let (label, full) = (&spec.label, BoardSize::FULL);
    match (built_in, size.is_small()) {
        (Some(optimal::NAME), false) => Err(format!(
            "{label} plays only the boards that can be solved: 2x2, 2x3, 2x4 and 3x3"
        )),
        (Some(optimal::NAME | dijkstra::NAME), _) | (_, false) => Ok(()),
        _ if spec.is_external() && !spec.is_self_reported(&Game2048) => Ok(()),
        _ => Err(format!(
            "{label} plays only the {full} board; for {size} there are dijkstra, optimal, and any \
             bot that is asked for its moves"
        )),
    }
}

/// `None` if the game was cancelled.
pub fn attempt(
    played: &Playthrough,
    ending: Result<(), Stop>,
    stores_actions: bool,
) -> Option<AttemptOf<Game2048>> {
    let record = Game2048Record {
        score: played.game.score(),
        max_tile: played.game.board().max_tile().into(),
        moves: Some(played.game.moves()),
        actions: stores_actions.then(|| Direction::spell(&played.actions).into()),
        slowest_move_seconds: played.slowest_move,
        regret: regret(played.setup, &played.actions),
        ..Game2048Record::default()
    };
    let attempt = Attempt::new(ending.map(|()| Outcome::Finished), record)?;
    Some(
        attempt
            .costing(played.counters, played.times)
            .reporting(&played.metrics),
    )
}
