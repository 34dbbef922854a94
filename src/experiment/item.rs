//! One item of a `solvers:` list, which stands for the product of its lists.

use std::sync::Arc;

use super::program::ProgramKeys;
use super::replicates::Replicates;
use super::revisions::COMMIT;
use super::section::Site;
use super::settings::read_limits;
use super::sweep::{self, Sweep};
use super::tuned::Tuned;
use super::yaml::{Content, Fault, Fields, Node};
use super::{Configurable, Section, Variant};
use crate::domain::{Label, SolverEntry};
use crate::external;
use crate::search::Limits;
use crate::words::{excerpt, nearest};

const AN_ITEM: &str = "an item of `solvers`";

/// The variants of one solver in one item, checked but not yet spelled out.
#[derive(Clone)]
pub struct Grid<G: Configurable> {
    pub item: Node,
    pub name: String,
    source: Source<G>,
    pub sweeps: Vec<Sweep>,
    limits: Limits,
}

#[derive(Clone)]
enum Source<G: Configurable> {
    Listed(Arc<SolverEntry<G>>),
    External(Box<ProgramKeys<G>>),
}

impl<G: Configurable> Source<G> {
    /// Drops the limits that it cannot be held to, and says why if there was one.
    fn fit(&self, mut limits: Limits) -> (Limits, Option<&'static str>) {
        const STATES: &str =
            "`states` cannot limit an outside program; use `seconds` or `memory_mb`";
        const MEMORY: &str = "`memory_mb` limits only outside programs";
        const STARTUP: &str = "`startup_seconds` limits only outside programs";
        const MOVES: &str = "`move_seconds` cannot limit a program that plays by itself";
        const SHARED: &str =
            "`memory_mb` needs a function in a file, since one in memory has no process of its own";
        let refusal = match self {
            Self::External(keys) if keys.is_in_memory() => {
                let memory = limits.memory_mb.take().and(Some(SHARED));
                limits.states.take().and(Some(STATES)).or(memory)
            }
            Self::Listed(_) => {
                let memory = limits.memory_mb.take().and(Some(MEMORY));
                memory.or(limits.startup_seconds.take().and(Some(STARTUP)))
            }
            Self::External(keys) if keys.is_self_reported() => {
                limits.move_seconds.take().and(Some(MOVES))
            }
            Self::External(_) => limits.states.take().and(Some(STATES)),
        };
        (limits, refusal)
    }
}

/// What an item's `solver` names.
enum Kind<'a, G> {
    Listed(&'a Arc<SolverEntry<G>>),
    Command,
    Python { adapter: &'static str },
}

impl<'a, G: Configurable> Kind<'a, G> {
    /// A library user's solver hides `python`.
    fn read(node: &Node, section: &Section<'a, G>) -> Result<Self, Fault> {
        let name = node.scalar("solver")?;
        if name.eq_ignore_ascii_case(external::SOLVER) {
            return Ok(Self::Command);
        }
        let adapter = G::PYTHON_ADAPTER;
        let cause = match (section.solvers.find(name), adapter) {
            (Ok(entry), _) => return Ok(Self::Listed(entry)),
            (_, Some(adapter)) if name.eq_ignore_ascii_case(external::PYTHON) => {
                return Ok(Self::Python { adapter });
            }
            (Err(cause), _) => cause,
        };
        let outside = [Some(external::SOLVER), adapter.and(Some(external::PYTHON))];
        Err(
            node.fault(match nearest(name, outside.into_iter().flatten()) {
                Some(meant) => format!("there is no solver `{name}`; did you mean `{meant}`?"),
                None if section.solvers.is_empty() => {
                    format!("{} needs only `command`, and no `solver`", AN_ITEM)
                }
                None => cause,
            }),
        )
    }
}

impl<G: Configurable> Grid<G> {
    /// Reads an item. It has a grid for each solver that it names.
    pub fn read_all(
        item: &Node,
        section_limits: Limits,
        section: &Section<G>,
    ) -> Result<Vec<Self>, Fault> {
        let has_only_programs = section.solvers.is_empty();
        if let Content::Scalar(label) = &item.content {
            let name = excerpt(label.split('(').next().unwrap_or(label));
            let key = if has_only_programs {
                "command"
            } else {
                "solver"
            };
            return Err(item.fault(format!("{AN_ITEM} needs a key; write `{key}: {name}`")));
        }
        let mut fields = item.fields(AN_ITEM)?;
        let kinds = match fields.take("solver") {
            Some(names) => {
                let kind = |name| Kind::read(name, section);
                names
                    .items("solver")?
                    .iter()
                    .map(kind)
                    .collect::<Result<_, _>>()?
            }
            None if has_only_programs => vec![Kind::Command],
            None => return Err(lacks_solver(item, &fields)),
        };
        let read = |kind| Self::read(item, kind, fields.clone(), section_limits);
        kinds.into_iter().map(read).collect()
    }

    fn read(
        item: &Node,
        kind: Kind<G>,
        mut fields: Fields,
        section_limits: Limits,
    ) -> Result<Self, Fault> {
        let own_name = fields.take("name").map(read_name).transpose()?;
        let limits_node = fields.take("limits");
        let own_limits = read_limits::<G>(limits_node)?;
        let program = |adapter| {
            let (keys, sweeps) = ProgramKeys::read(item, fields.clone(), adapter)?;
            Ok::<_, Fault>((Source::External(Box::new(keys)), sweeps))
        };
        let (name, (source, sweeps)) = match kind {
            Kind::Command => (external::SOLVER, program(None)?),
            Kind::Python { adapter } => (external::PYTHON, program(Some(adapter))?),
            Kind::Listed(entry) => (
                entry.description.name.as_str(),
                (Source::Listed(entry.clone()), read_params(entry, &fields)?),
            ),
        };
        if let (_, Some(refusal)) = source.fit(own_limits) {
            return Err(limits_node.unwrap_or(item).fault(refusal));
        }
        let (limits, _) = source.fit(own_limits.or(section_limits));
        Ok(Self {
            item: item.clone(),
            name: own_name.unwrap_or(name).into(),
            source,
            sweeps,
            limits,
        })
    }

    pub fn len(&self) -> u64 {
        sweep::combinations(&self.sweeps)
    }

    /// That of one of the variants.
    pub fn label(&self, index: u64) -> Label {
        Label {
            name: self.name.clone(),
            params: sweep::combination(&self.sweeps, index),
        }
    }

    pub fn replicates(&self) -> Option<&Replicates> {
        self.program()?.replicates.as_ref()
    }

    /// The variant of a label, once for each of any replicates.
    pub fn replicated(&self, label: &Label, site: &Site) -> Result<Vec<Variant<G>>, Fault> {
        let Some(replicates) = self.replicates() else {
            return Ok(vec![self.variant(label, site)?]);
        };
        let all = replicates.labels(label).map(|own| self.variant(&own, site));
        let mut all = all.collect::<Result<Vec<_>, _>>()?;
        Variant::pool(&mut all, label, replicates.names());
        Ok(all)
    }

    pub fn variant(&self, label: &Label, site: &Site) -> Result<Variant<G>, Fault> {
        match &self.source {
            Source::Listed(entry) => Variant::of_solver(entry, label, self.limits, &site.folder)
                .map_err(|cause| self.item.fault(cause)),
            Source::External(_) if self.has_commits() => {
                let mut label = label.clone();
                let revision = label.params.remove(COMMIT);
                self.variant_at(&label, revision.as_deref(), site)
            }
            Source::External(_) => self.variant_at(label, None, site),
        }
    }

    /// An outside program's variant at a commit, which `label` lacks, or else in the work tree.
    pub fn variant_at(
        &self,
        label: &Label,
        revision: Option<&str>,
        site: &Site,
    ) -> Result<Variant<G>, Fault> {
        let keys = self.program().expect("only a program has commits");
        keys.variant(label, revision, self.limits, site)
    }

    pub fn program(&self) -> Option<&ProgramKeys<G>> {
        match &self.source {
            Source::Listed(_) => None,
            Source::External(keys) => Some(keys),
        }
    }

    pub fn has_commits(&self) -> bool {
        self.program()
            .is_some_and(|keys| keys.source.commit.is_some())
    }

    pub fn forget_commits(&mut self) {
        if let Source::External(keys) = &mut self.source
            && keys.source.commit.take().is_some()
        {
            self.sweeps.retain(|sweep| sweep.name != COMMIT);
        }
    }

    /// Each tuned parameter, after its name.
    pub fn tuned(&self) -> impl Iterator<Item = (&str, &Tuned)> {
        self.sweeps
            .iter()
            .filter_map(|sweep| Some((&*sweep.name, sweep.tuned()?)))
    }
}

fn lacks_solver(item: &Node, fields: &Fields) -> Fault {
    for entry in &fields.entries {
        if nearest(entry.name, ["solver"]).is_some() {
            let cause = format!(
                "{AN_ITEM} has no key `{}`; did you mean `solver`?",
                entry.name
            );
            return entry.key.fault(cause);
        }
    }
    item.fault(format!("{AN_ITEM} needs `solver`"))
}

fn read_name(node: &Node) -> Result<&str, Fault> {
    match node.text("name")?.trim() {
        "" => Err(node.fault("`name` is empty")),
        name => Ok(name),
    }
}

fn read_params<G>(solver: &SolverEntry<G>, fields: &Fields) -> Result<Vec<Sweep>, Fault> {
    let mut sweeps = Vec::new();
    for entry in &fields.entries {
        let found = solver.description.find(entry.name, fields.known());
        let param = found.map_err(|cause| entry.key.fault(cause))?;
        sweeps.push(Sweep::read(&param.name, entry.value, Some(param))?);
    }
    Ok(sweeps)
}
