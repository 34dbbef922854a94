//! The solvers of one game that experiments and commands can name. All look them up here.

use std::path::Path;
use std::sync::Arc;

use super::{Domain, Engine, Runnable};
use crate::external::{Guard, Watched};
use crate::search::{Allowed, ParamValue};
use crate::words::{excerpt, suggest};
use crate::{Description, Params};

/// A variant with everything loaded that it needs.
pub struct Ready<G> {
    pub engine: Arc<dyn Engine<G>>,
    /// The files whose edits make its rows stale.
    pub watched: Vec<Watched>,
    /// For those of them that it may read while it is tried.
    pub guards: Vec<Guard>,
    /// Whether a library user has added its solver.
    pub is_added: bool,
}

impl<G: Runnable> Ready<G> {
    pub fn new(engine: impl Engine<G> + 'static) -> Self {
        Self {
            engine: Arc::new(engine),
            watched: Vec::new(),
            is_added: false,
            guards: Vec::new(),
        }
    }
}

/// Readies a variant. Paths among its parameters start from the given folder.
type Prepare<G> = dyn Fn(&Params, &Path) -> Result<Ready<G>, String> + Send + Sync;

pub struct SolverEntry<G> {
    pub description: Description,
    pub prepare: Box<Prepare<G>>,
}

pub struct Registry<G> {
    entries: Vec<Arc<SolverEntry<G>>>,
}

/// What can be said of a [`Registry`] without the types of its game.
pub trait Catalogue {
    fn game(&self) -> &'static dyn Domain;
    fn descriptions(&self) -> Vec<&Description>;
}

impl<G: Runnable> Catalogue for Registry<G> {
    fn game(&self) -> &'static dyn Domain {
        G::GAME
    }

    fn descriptions(&self) -> Vec<&Description> {
        self.entries
            .iter()
            .map(|entry| &entry.description)
            .collect()
    }
}

impl<G: Runnable> Registry<G> {
    pub fn new(entries: impl IntoIterator<Item = SolverEntry<G>>) -> Self {
        Self {
            entries: entries.into_iter().map(Arc::new).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds a library user's solver, whose code is in the running executable.
    pub fn add<E: Engine<G> + 'static>(
        &mut self,
        description: Description,
        load: impl Fn(Params) -> Result<E, String> + Send + Sync + 'static,
    ) {
        let described = description.clone();
        let prepare = Box::new(move |params: &Params, folder: &Path| {
            let mut params = params.clone();
            let guards = find_files(&described, &mut params, folder)?;
            let engine =
                load(params).map_err(|cause| format!("{} cannot load: {cause}", described.name))?;
            let mut watched = vec![Watched::this_executable()?];
            watched.extend(guards.iter().map(|guard| guard.watched.clone()));
            Ok(Ready {
                watched,
                guards,
                is_added: true,
                ..Ready::new(engine)
            })
        });
        self.entries.retain(|entry| {
            !entry
                .description
                .name
                .eq_ignore_ascii_case(&description.name)
        });
        self.entries.push(Arc::new(SolverEntry {
            description,
            prepare,
        }));
    }

    pub fn find(&self, name: &str) -> Result<&Arc<SolverEntry<G>>, String> {
        let is_named =
            |entry: &&Arc<SolverEntry<G>>| entry.description.name.eq_ignore_ascii_case(name.trim());
        self.entries.iter().find(is_named).ok_or_else(|| {
            let known = self
                .entries
                .iter()
                .map(|entry| entry.description.name.as_str());
            let (title, cure) = (G::GAME.info().title, suggest(name, known));
            format!("{title} has no solver `{}`; {cure}", excerpt(name))
        })
    }
}

/// Gives each file among the parameters a path that opens from the current folder, and a guard.
fn find_files(
    solver: &Description,
    params: &mut Params,
    folder: &Path,
) -> Result<Vec<Guard>, String> {
    let mut guards = Vec::new();
    for param in solver
        .params
        .iter()
        .filter(|param| matches!(param.allowed, Allowed::File))
    {
        let path = folder.join(params.text(&param.name));
        guards.push(Guard::new(&path, folder)?);
        params.insert(&param.name, ParamValue::Text(path.display().to_string()));
    }
    Ok(guards)
}
