//! One item of a `solvers:` list, which stands for the product of its lists.

use std::collections::BTreeMap;

use super::program::ProgramKeys;
use super::settings::read_limits;
use super::sweep::Sweep;
use super::yaml::{Content, Fault, Fields, Node};
use super::{Section, Variant};
use crate::domain::{Label, SolverEntry};
use crate::external;
use crate::search::Limits;
use crate::words::{excerpt, nearest};

const AN_ITEM: &str = "an item of `solvers`";

/// The variants of one solver in one item, checked but not yet spelled out.
pub struct Grid<'a> {
    pub item: &'a Node,
    name: String,
    source: Source<'a>,
    sweeps: Vec<Sweep>,
    limits: Limits,
}

enum Source<'a> {
    Listed(&'a SolverEntry),
    External(ProgramKeys<'a>),
}

impl<'a> Grid<'a> {
    /// Reads an item. It has a grid for each solver that it names.
    pub fn read_all(
        item: &'a Node,
        section_limits: Limits,
        section: &Section<'a>,
    ) -> Result<Vec<Self>, Fault> {
        if let Content::Scalar(label) = &item.content {
            let name = excerpt(label.split('(').next().unwrap_or(label));
            return Err(item.fault(format!("{AN_ITEM} needs a key; write `solver: {name}`")));
        }
        let mut fields = item.fields(AN_ITEM)?;
        let names = fields
            .take("solver")
            .ok_or_else(|| lacks_solver(item, &fields))?;
        let read = |name| Self::read(item, name, fields.clone(), section_limits, section);
        names.items("solver")?.iter().map(read).collect()
    }

    fn read(
        item: &'a Node,
        solver: &Node,
        mut fields: Fields<'a>,
        section_limits: Limits,
        section: &Section<'a>,
    ) -> Result<Self, Fault> {
        let own_name = fields.take("name").map(read_name).transpose()?;
        let limits_node = fields.take("limits");
        let own_limits = read_limits(limits_node, section.game)?;
        let refuse_limit = |cause: &str| Err(limits_node.unwrap_or(item).fault(cause));
        let mut limits = own_limits.or(section_limits);

        if solver
            .scalar("solver")?
            .eq_ignore_ascii_case(external::SOLVER)
        {
            if own_limits.states.is_some() {
                return refuse_limit(
                    "`states` cannot limit an outside program; use `seconds` or `memory_mb`",
                );
            }
            limits.states = None;
            let (keys, sweeps) = ProgramKeys::read(item, fields, section.game)?;
            return Ok(Self {
                item,
                name: own_name.unwrap_or(external::SOLVER).into(),
                source: Source::External(keys),
                sweeps,
                limits,
            });
        }
        let entry = find_solver(solver, section)?;
        if own_limits.memory_mb.is_some() {
            return refuse_limit("`memory_mb` limits only outside programs");
        }
        limits.memory_mb = None;
        Ok(Self {
            item,
            name: own_name.unwrap_or(&entry.description.name).into(),
            source: Source::Listed(entry),
            sweeps: read_params(entry, &fields)?,
            limits,
        })
    }

    pub fn len(&self) -> u64 {
        self.sweeps
            .iter()
            .map(Sweep::len)
            .fold(1, u64::saturating_mul)
    }

    /// One of the variants. The parameter written last changes fastest.
    pub fn variant(&self, mut index: u64, section: &Section) -> Result<Variant, Fault> {
        let mut params = BTreeMap::new();
        for sweep in self.sweeps.iter().rev() {
            params.insert(sweep.name.clone(), sweep.get(index % sweep.len()));
            index /= sweep.len();
        }
        let label = Label {
            name: self.name.clone(),
            params,
        };
        match &self.source {
            Source::Listed(entry) => {
                Variant::of_solver(section.game, entry, &label, self.limits, section.folder)
                    .map_err(|cause| self.item.fault(cause))
            }
            Source::External(keys) => keys.variant(&label, self.limits, section),
        }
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

fn find_solver<'a>(node: &Node, section: &Section<'a>) -> Result<&'a SolverEntry, Fault> {
    let name = node.scalar("solver")?;
    let found = section.solvers.find(section.game, name);
    found.map_err(|cause| match nearest(name, [external::SOLVER]) {
        Some(meant) => node.fault(format!(
            "there is no solver `{name}`; did you mean `{meant}`?"
        )),
        None => node.fault(cause),
    })
}

fn read_params(solver: &SolverEntry, fields: &Fields) -> Result<Vec<Sweep>, Fault> {
    let mut sweeps = Vec::new();
    for entry in &fields.entries {
        let found = solver.description.find(entry.name, fields.known());
        let param = found.map_err(|cause| entry.key.fault(cause))?;
        sweeps.push(Sweep::read(&param.name, entry.value, Some(param))?);
    }
    Ok(sweeps)
}
