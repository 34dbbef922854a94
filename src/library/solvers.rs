//! The solvers that experiments and commands can name.

use std::fmt::Display;
use std::sync::Arc;

use crate::domain::Registry;
use crate::games::game2048::{self, Game2048};
use crate::games::slider::{self, Slider};
use crate::games::tasks::Tasks;
use crate::{Description, Params};

/// The built-in solvers, and any of your own.
///
/// A solver that you add hides a built-in one of the same name. Its stored rows go stale whenever
/// the running executable changes.
pub struct Solvers {
    pub(crate) game2048: Registry<Game2048>,
    pub(crate) slider: Registry<Slider>,
    pub(crate) tasks: Registry<Tasks>,
    #[cfg(test)]
    pub(crate) toy: Registry<crate::games::toy::Toy>,
}

impl Solvers {
    /// The solvers that come with the harness.
    pub fn built_in() -> Self {
        Self {
            game2048: game2048::engine::built_in(),
            slider: slider::engine::built_in(),
            tasks: Registry::new([]),
            #[cfg(test)]
            toy: crate::games::toy::built_in(),
        }
    }

    /// Adds a 2048 solver. `make` is called for every game.
    pub fn with_game2048<S: game2048::Solver + 'static>(
        mut self,
        description: Description,
        make: impl Fn(&Params) -> S + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(make);
        self.game2048.add(description, move |params| {
            let make = Arc::clone(&make);
            Ok(game2048::engine::InProcess::of_solver(move || {
                make(&params)
            }))
        });
        self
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
    pub fn with_loaded_game2048<S: game2048::Solver + Clone + Send + Sync + 'static, E: Display>(
        mut self,
        description: Description,
        load: impl Fn(&Params) -> Result<S, E> + Send + Sync + 'static,
    ) -> Self {
        self.game2048.add(description, move |params| {
            let solver = load(&params).map_err(|cause| cause.to_string())?;
            Ok(game2048::engine::InProcess::of_solver(move || {
                solver.clone()
            }))
        });
        self
    }

    /// Adds a Tile-Slider solver. `make` is called for every puzzle.
    pub fn with_slider<S: slider::Solver + 'static>(
        mut self,
        description: Description,
        make: impl Fn(&Params) -> S + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(make);
        self.slider.add(description, move |params| {
            let make = Arc::clone(&make);
            Ok(slider::engine::InProcess::of_solver(move || make(&params)))
        });
        self
    }

    /// Adds a Tile-Slider solver that has something to load, and may fail to. `load` is called once
    /// for each variant, before any puzzle, and every puzzle gets a clone of what it gives.
    pub fn with_loaded_slider<S: slider::Solver + Clone + Send + Sync + 'static, E: Display>(
        mut self,
        description: Description,
        load: impl Fn(&Params) -> Result<S, E> + Send + Sync + 'static,
    ) -> Self {
        self.slider.add(description, move |params| {
            let solver = load(&params).map_err(|cause| cause.to_string())?;
            Ok(slider::engine::InProcess::of_solver(move || solver.clone()))
        });
        self
    }
}
