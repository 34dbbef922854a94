//! What it takes to read a game's section of an experiment.

use std::path::Path;
use std::sync::Arc;

use super::{Fault, Inquiry, Node, Plan, ProgramKey, Search, Section};
use crate::domain::{Catalogue, Protocol, Registry, Runnable};
use crate::external::Builds;

pub trait Configurable: Runnable {
    /// Its section of the file that `harness init` writes.
    const STARTER: &'static str;
    /// The ways in which an outside program can play, the default first.
    const PROTOCOLS: &'static [Protocol<Self>] = &[];
    /// The game's own keys for outside programs.
    const PROGRAM_KEYS: &'static [ProgramKey] = &[];
    /// The game's part of the Python adapter, if a Python function can play it.
    const PYTHON_ADAPTER: Option<&'static str> = None;
    /// The largest `states` limit, if its solvers obey one.
    const MAX_STATES: Option<u64> = None;
    /// Whether a solver is asked for one move at a time.
    const HAS_MOVES: bool = false;
    /// Whether `cpu_seconds` can limit its trials.
    const HAS_CPU_LIMIT: bool = false;

    fn read_section(section: Section<Self>) -> Result<Plan<Self>, Fault>;
}

/// Reads one game's section as a `P`, which is its [`Plan`] or a trait object of that.
pub trait SectionReader<P: ?Sized>: Catalogue {
    fn read(&self, source: SectionSource) -> Result<Box<P>, Fault>;
}

impl<G: Configurable> SectionReader<Plan<G>> for Registry<G> {
    fn read(&self, source: SectionSource) -> Result<Box<Plan<G>>, Fault> {
        source.plan(self).map(Box::new)
    }
}

/// What the command line says of how an experiment is to be read.
#[derive(Clone, Copy, Default)]
pub struct Flags<'a> {
    /// Set under `harness tune`. The experiment may then have parameters to tune.
    pub search: Option<Search>,
    /// Stands in for each section's `runs`.
    pub runs: Option<u64>,
    /// Set under `harness gate` and `harness bisect`.
    pub inquiry: Option<&'a Inquiry>,
    /// Set in the jobs of `harness submit`, which has built the work tree for them.
    pub is_built: bool,
}

impl Flags<'_> {
    pub fn tuning(search: Option<Search>) -> Self {
        Self {
            search,
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy)]
pub struct SectionSource<'a> {
    /// `None` if the experiment leaves the game out.
    pub(super) node: Option<&'a Node>,
    /// Where the experiment's paths start.
    pub(super) folder: &'a Path,
    pub(super) flags: Flags<'a>,
    pub(super) builds: &'a Arc<Builds>,
    /// Those of the sections before it, which count towards the same limit.
    pub(super) earlier_trials: u64,
}

impl SectionSource<'_> {
    pub fn plan<G: Configurable>(self, solvers: &Registry<G>) -> Result<Plan<G>, Fault> {
        match self.node {
            Some(node) => G::read_section(Section::new(node, self, solvers)?),
            None => Ok(Plan::empty()),
        }
    }
}
