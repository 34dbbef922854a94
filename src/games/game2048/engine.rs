//! Solvers that play inside this process: the built-in ones, and a library user's.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use super::play::{Chooser, Player, Playthrough, play_all};
use super::record::{ACTIONS, MAX_TILE, MOVES, SCHEMA, SCORE};
use super::section::Seed;
use super::solvers::{self, MakePlayer};
use super::{Game2048, Solver};
use crate::domain::{Attempt, Done, Engine, Input, Outcome, Ready, SolverEntry};
use crate::experiment::Variant;
use crate::external::Watched;
use crate::search::Limits;
use crate::{Cancel, Context, Description, Direction, Params, Solvers, Stop};

pub fn built_in() -> Vec<SolverEntry> {
    let entry = |(description, prepare): (Description, solvers::Prepare)| SolverEntry {
        description,
        prepare: Box::new(move |params: &Params, folder: &Path| prepare(params, folder).map(ready)),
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
        engine: Arc::new(engine),
        watched: Vec::from_iter(watched),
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
            Arc::new(InProcess {
                make: Box::new(move || Box::new(Chooser(make(&params)))),
                stores_actions: true,
            })
        })
    }
}

/// A player of a variant whose solver is one of [`Solvers`].
pub fn player(variant: &Variant) -> Box<dyn Player> {
    let engine: &dyn Any = &*variant.engine;
    let engine: &InProcess = engine
        .downcast_ref()
        .expect("listed solvers play in this process");
    (engine.make)()
}

struct InProcess {
    make: MakePlayer,
    /// Set where the harness could not play the game again from its seed alone.
    stores_actions: bool,
}

impl Engine for InProcess {
    fn run(&self, inputs: &[Arc<dyn Input>], limits: Limits, cancel: &Cancel, done: Done) {
        let seeds = Vec::from_iter(inputs.iter().map(|input| input.downcast::<Seed>().0));
        let mut player = (self.make)();
        let mut context = Context::new(limits, cancel);
        play_all(
            &mut *player,
            &seeds,
            &mut context,
            &mut |index, played, ending| {
                if let Some(attempt) = attempt(&played, ending, self.stores_actions) {
                    done(index, attempt);
                }
            },
        );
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
    if stores_actions {
        values.set(ACTIONS, Some(Direction::spell(&played.actions).into()));
    }
    let attempt = Attempt::new(ending.map(|()| Outcome::Finished), values)?;
    Some(attempt.costing(played.counters, played.times))
}
