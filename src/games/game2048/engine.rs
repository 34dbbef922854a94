//! Solvers that play inside this process: the built-in ones, and a library user's.

use std::any::Any;
use std::fmt::Display;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::play::{Chooser, Player, Playthrough, play_all, play_timed};
use super::record::{ACTIONS, MAX_TILE, MOVES, SCHEMA, SCORE, SLOWEST_MOVE};
use super::rules::lines::SLIDES;
use super::section::Seed;
use super::solvers::{self, MakePlayer};
use super::{Game2048, Solver};
use crate::domain::{Attempt, Done, Engine, Input, Outcome, Ready, SolverEntry};
use crate::experiment::VariantSpec;
use crate::external::Watched;
use crate::search::Limits;
use crate::{Cancel, Context, Description, Direction, Params, Solvers, Stop};

pub fn built_in() -> Vec<SolverEntry> {
    let entry = |(description, prepare): (Description, solvers::Prepare)| SolverEntry {
        description,
        prepare: Arc::new(move |params: &Params, folder: &Path| prepare(params, folder).map(ready)),
    };
    solvers::all().into_iter().map(entry).collect()
}

fn ready(prepared: solvers::Prepared) -> Ready {
    let watched = prepared.file.map(|file| Watched {
        path: file.path,
        hash: file.hash,
    });
    let engine = InProcess {
        make: prepared.make,
        stores_actions: watched.is_some(),
    };
    Ready {
        watched: Vec::from_iter(watched),
        ..Ready::new(engine)
    }
}

impl Solvers {
    /// Adds a 2048 solver. `make` is called for every game.
    pub fn with_game2048<S: Solver + 'static>(
        self,
        description: Description,
        make: impl Fn(&Params) -> S + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(make);
        self.with(&Game2048, description, move |params| {
            let make = Arc::clone(&make);
            Ok(InProcess::of_solver(move || make(&params)))
        })
    }

    /// Adds a 2048 solver that has something to load, and may fail to. `load` is called once for
    /// each variant, before any game, and every game gets a clone of what it gives.
    ///
    /// ```
    /// use harness::game2048::{Board, Solver};
    /// use harness::{Context, Description, Direction, Param, Solvers, Stop};
    ///
    /// /// Plays the first legal move among its letters.
    /// #[derive(Clone)]
    /// struct Preference(String);
    /// # impl Solver for Preference {
    /// #     fn choose(&mut self, board: Board, _: &mut Context) -> Result<Direction, Stop> {
    /// #         Ok(board.legal_moves().min_by_key(|move_| self.0.find(move_.letter())).unwrap())
    /// #     }
    /// # }
    ///
    /// let about = Description::new("preference", "").param(Param::file("letters"));
    /// let solvers = Solvers::built_in().with_loaded_game2048(about, |params| {
    ///     std::fs::read_to_string(params.path("letters")).map(Preference)
    /// });
    /// ```
    pub fn with_loaded_game2048<S: Solver + Clone + Send + Sync + 'static, E: Display>(
        self,
        description: Description,
        load: impl Fn(&Params) -> Result<S, E> + Send + Sync + 'static,
    ) -> Self {
        self.with(&Game2048, description, move |params| {
            let solver = load(&params).map_err(|cause| cause.to_string())?;
            Ok(InProcess::of_solver(move || solver.clone()))
        })
    }
}

/// A player of an engine whose solver is one of [`Solvers`].
pub fn player(engine: &dyn Engine) -> Box<dyn Player> {
    let engine: &dyn Any = engine;
    let engine: &InProcess = engine
        .downcast_ref()
        .expect("listed solvers play in this process");
    (engine.make)()
}

/// Fails unless this build has the very solver that played, and can start it.
pub fn of_stored(spec: &VariantSpec, solvers: &Solvers) -> Result<Arc<dyn Engine>, String> {
    let solver = solvers.find(&Game2048, &spec.solver)?;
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

struct InProcess {
    make: MakePlayer,
    /// Set where the harness could not play the game again from its seed alone.
    stores_actions: bool,
}

impl InProcess {
    fn of_solver<S: Solver + 'static>(make: impl Fn() -> S + Send + Sync + 'static) -> Self {
        Self {
            make: Box::new(move || Box::new(Chooser(make()))),
            stores_actions: true,
        }
    }
}

impl Engine for InProcess {
    fn run(&self, inputs: &[Arc<dyn Input>], limits: Limits, cancel: &Cancel, done: Done) {
        let seeds = Vec::from_iter(inputs.iter().map(|input| input.downcast::<Seed>().0));
        build_tables();
        let mut player = (self.make)();
        let mut ended = |index, played, ending| {
            if let Some(attempt) = attempt(&played, ending, self.stores_actions) {
                done(index, attempt);
            }
        };
        let new_context = || Context::new(limits, cancel);
        if player.games_at_once() > 1 && limits.move_seconds.is_none() {
            return play_all(&mut *player, &seeds, &mut new_context(), &mut ended);
        }
        for (index, seed) in seeds.into_iter().enumerate() {
            let (played, ending) = play_timed(&mut *player, seed, &mut new_context());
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

/// `None` if the game was cancelled.
pub fn attempt(
    played: &Playthrough,
    ending: Result<(), Stop>,
    stores_actions: bool,
) -> Option<Attempt> {
    let mut values = SCHEMA.blank();
    values.set(SCORE, played.game.score());
    values.set(MAX_TILE, played.game.board().max_tile().into());
    values.set(MOVES, Some(played.game.moves()));
    values.set(SLOWEST_MOVE, played.slowest_move);
    if stores_actions {
        values.set(ACTIONS, Some(Direction::spell(&played.actions).into()));
    }
    let attempt = Attempt::new(ending.map(|()| Outcome::Finished), values)?;
    Some(
        attempt
            .costing(played.counters, played.times)
            .reporting(&played.metrics),
    )
}
