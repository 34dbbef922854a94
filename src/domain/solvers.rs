//! The solvers that experiments and commands can name. All look them up here.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{Domain, Engine, Games};
use crate::external::Watched;
use crate::words::{excerpt, suggest};
use crate::{Description, Params};

/// A variant with everything loaded that it needs.
pub struct Ready {
    pub engine: Arc<dyn Engine>,
    /// The files whose edits make its rows stale.
    pub watched: Vec<Watched>,
}

/// Readies a variant. Paths among its parameters start from the given folder.
type Prepare = dyn Fn(&Params, &Path) -> Result<Ready, String> + Send + Sync;

pub struct SolverEntry {
    pub description: Description,
    pub prepare: Box<Prepare>,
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
    pub(crate) fn with(
        mut self,
        game: &dyn Domain,
        description: Description,
        engine: impl Fn(Params) -> Arc<dyn Engine> + Send + Sync + 'static,
    ) -> Self {
        let prepare = Box::new(move |params: &Params, _: &Path| {
            Ok(Ready {
                engine: engine(params.clone()),
                watched: vec![Watched::this_executable()?],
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
