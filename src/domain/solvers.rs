//! The solvers that experiments and commands can name. All look them up here.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{Domain, Engine, Games};
use crate::external::{Guard, Watched};
use crate::search::{Allowed, ParamValue};
use crate::words::{excerpt, suggest};
use crate::{Description, Params};

/// A variant with everything loaded that it needs.
pub struct Ready {
    pub engine: Arc<dyn Engine>,
    /// The files whose edits make its rows stale.
    pub watched: Vec<Watched>,
    /// For those of them that it may read while it is tried.
    pub guards: Vec<Guard>,
}

impl Ready {
    pub fn new(engine: impl Engine) -> Self {
        Self {
            engine: Arc::new(engine),
            watched: Vec::new(),
            guards: Vec::new(),
        }
    }
}

/// Readies a variant. Paths among its parameters start from the given folder.
type Prepare = dyn Fn(&Params, &Path) -> Result<Ready, String> + Send + Sync;

#[derive(Clone)]
pub struct SolverEntry {
    pub description: Description,
    pub prepare: Arc<Prepare>,
}

/// The built-in solvers, and any of your own.
///
/// A solver that you add hides a built-in one of the same name. Its stored rows go stale whenever
/// the running executable changes.
pub struct Solvers {
    games: Games,
    /// By the key of their game.
    entries: BTreeMap<&'static str, Vec<SolverEntry>>,
}

impl Solvers {
    /// The solvers that come with some games.
    pub(crate) fn of(games: Games) -> Self {
        let entries = games
            .iter()
            .map(|game| (game.info().key, game.built_in_solvers()));
        Self {
            games,
            entries: entries.collect(),
        }
    }

    pub(crate) fn games(&self) -> Games {
        self.games
    }

    pub(crate) fn entries(&self, game: &dyn Domain) -> &[SolverEntry] {
        &self.entries[game.info().key]
    }

    /// Adds a library user's solver, whose code is in the running executable.
    pub(crate) fn with<E: Engine>(
        mut self,
        game: &dyn Domain,
        description: Description,
        load: impl Fn(Params) -> Result<E, String> + Send + Sync + 'static,
    ) -> Self {
        let described = description.clone();
        let prepare = Arc::new(move |params: &Params, folder: &Path| {
            let mut params = params.clone();
            let guards = find_files(&described, &mut params, folder)?;
            let engine =
                load(params).map_err(|cause| format!("{} cannot load: {cause}", described.name))?;
            let mut watched = vec![Watched::this_executable()?];
            watched.extend(guards.iter().map(|guard| guard.watched.clone()));
            Ok(Ready {
                watched,
                guards,
                ..Ready::new(engine)
            })
        });
        let entries = self.entries.entry(game.info().key).or_default();
        entries.retain(|entry| {
            !entry
                .description
                .name
                .eq_ignore_ascii_case(&description.name)
        });
        entries.push(SolverEntry {
            description,
            prepare,
        });
        self
    }

    pub(crate) fn find(&self, game: &dyn Domain, name: &str) -> Result<&SolverEntry, String> {
        let entries = self.entries(game);
        let is_named =
            |entry: &&SolverEntry| entry.description.name.eq_ignore_ascii_case(name.trim());
        entries.iter().find(is_named).ok_or_else(|| {
            let known = entries.iter().map(|entry| entry.description.name.as_str());
            let cure = suggest(name, known);
            format!(
                "{} has no solver `{}`; {cure}",
                game.info().title,
                excerpt(name)
            )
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
