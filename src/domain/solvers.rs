//! The solvers that experiments can name.

use std::path::Path;
use std::sync::Arc;

use super::{Engine, Game, Game2048, Slider};
use crate::domain::Label;
use crate::external::Watched;
use crate::games::game2048::play::Chooser;
use crate::{Description, Params, game2048, slider};

/// A variant with everything loaded that it needs.
pub struct Ready<G: Game> {
    pub engine: Arc<dyn Engine<G>>,
    /// The files whose edits make its rows stale.
    pub watched: Vec<Watched>,
}

/// Readies a variant. Paths among its parameters start from the given folder.
type Prepare<G> = dyn Fn(&Params, &Path) -> Result<Ready<G>, String> + Send + Sync;

pub struct Entry<G: Game> {
    pub description: Description,
    pub prepare: Box<Prepare<G>>,
}

/// The built-in solvers, and any of your own.
///
/// A solver that you add hides a built-in one of the same name. Its stored rows go stale whenever the running
/// executable changes.
pub struct Solvers {
    pub(crate) game2048: Vec<Entry<Game2048>>,
    pub(crate) slider: Vec<Entry<Slider>>,
}

impl Solvers {
    /// The solvers that come with the harness.
    pub fn built_in() -> Self {
        let game2048 = game2048::solvers::all()
            .into_iter()
            .map(|(description, prepare)| Entry {
                description,
                prepare: Box::new(move |params, folder| {
                    let prepared = prepare(params, folder)?;
                    let watched =
                        Vec::from_iter(prepared.file.map(|(path, hash)| Watched { path, hash }));
                    let engine = game2048::domain::InProcess {
                        make: prepared.make,
                        stores_actions: !watched.is_empty(),
                    };
                    Ok(Ready {
                        engine: Arc::new(engine),
                        watched,
                    })
                }),
            });
        let slider = slider::solvers::all()
            .into_iter()
            .map(|(description, make)| Entry {
                description,
                prepare: Box::new(move |params, _| {
                    let params = params.clone();
                    Ok(Ready {
                        engine: Arc::new(slider::domain::InProcess(Box::new(move || {
                            make(&params)
                        }))),
                        watched: Vec::new(),
                    })
                }),
            });
        Self {
            game2048: game2048.collect(),
            slider: slider.collect(),
        }
    }

    /// Adds a 2048 solver. `make` is called for every game.
    pub fn with_game2048<S: game2048::Solver + 'static>(
        mut self,
        description: Description,
        make: impl Fn(&Params) -> S + Send + Sync + 'static,
    ) -> Self {
        add(&mut self.game2048, description, make, |make| {
            Arc::new(game2048::domain::InProcess {
                make: Box::new(move || Box::new(Chooser(make()))),
                stores_actions: true,
            })
        });
        self
    }

    /// Adds a Tile-Slider solver. `make` is called for every puzzle.
    pub fn with_slider<S: slider::Solver + 'static>(
        mut self,
        description: Description,
        make: impl Fn(&Params) -> S + Send + Sync + 'static,
    ) -> Self {
        add(&mut self.slider, description, make, |make| {
            Arc::new(slider::domain::InProcess(Box::new(
                move || Box::new(make()),
            )))
        });
        self
    }

    pub(crate) fn find<G: Game>(&self, name: &str) -> Result<&Entry<G>, String> {
        let entries = G::entries(self);
        Ok(&entries[Description::position(
            entries.iter().map(|entry| &entry.description),
            name,
            G::TITLE,
        )?])
    }

    /// The solver and parameters that a label stands for.
    pub(crate) fn resolve<G: Game>(&self, label: &str) -> Result<(&Entry<G>, Params), String> {
        let label: Label = label.parse()?;
        let entry = self.find(&label.name)?;
        Ok((entry, entry.description.resolve(&label.params)?))
    }
}

type Factory<S> = Box<dyn Fn() -> S + Send + Sync>;

fn add<G: Game, S: 'static>(
    entries: &mut Vec<Entry<G>>,
    description: Description,
    make: impl Fn(&Params) -> S + Send + Sync + 'static,
    engine: fn(Factory<S>) -> Arc<dyn Engine<G>>,
) {
    let make = Arc::new(make);
    let prepare = move |params: &Params, _: &Path| {
        let (make, params) = (Arc::clone(&make), params.clone());
        Ok(Ready {
            engine: engine(Box::new(move || make(&params))),
            watched: vec![Watched::this_executable()?],
        })
    };
    entries.retain(|entry| {
        !entry
            .description
            .name
            .eq_ignore_ascii_case(&description.name)
    });
    entries.push(Entry {
        description,
        prepare: Box::new(prepare),
    });
}
