//! One item of a `solvers:` list, which stands for the product of its lists.

use std::collections::BTreeMap;
use std::path::Path;

use super::plan::{Variant, VariantSpec};
use super::settings::{read_limits, setting};
use super::sweep::Sweep;
use super::yaml::{Fault, Fields, Node, Value as Yaml};
use crate::domain::Label;
use crate::domain::{Entry, Game, Ready};
use crate::external::{self, Program, Protocol};
use crate::search::{Limits, Value};
use crate::words::{excerpt, nearest, suggest};
use crate::{Param, Params, Solvers};

/// The variants of one solver in one item, checked but not yet spelled out.
pub struct Family<'a, G: Game> {
    pub node: &'a Node,
    name: String,
    kind: Kind<'a, G>,
    sweeps: Vec<(String, Sweep)>,
    limits: Limits,
}

enum Kind<'a, G: Game> {
    Listed(&'a Entry<G>),
    External {
        command: &'a Node,
        protocol: Protocol,
        inputs: Vec<String>,
    },
}

impl<'a, G: Game> Family<'a, G> {
    /// Reads an item. It has a family for each solver that it names.
    pub fn read_all(
        item: &'a Node,
        shared: Limits,
        solvers: &'a Solvers,
    ) -> Result<Vec<Self>, Fault> {
        const WHAT: &str = "an item of `solvers`";
        if let Yaml::Scalar(name) = &item.value {
            let cure = format!(
                "{WHAT} needs a key; write `solver: {}`",
                excerpt(name.split('(').next().unwrap_or(name))
            );
            return Err(item.fault(cure));
        }
        let mut fields = item.fields(WHAT)?;
        let Some(names) = fields.take("solver") else {
            let near = fields
                .entries
                .iter()
                .find(|field| nearest(field.name, ["solver"]).is_some());
            return Err(match near {
                Some(field) => field.key.fault(format!(
                    "{WHAT} has no key `{}`; did you mean `solver`?",
                    field.name
                )),
                None => item.fault(format!("{WHAT} needs `solver`")),
            });
        };
        let read = |name: &'a Node| {
            let mut fields = item.fields(WHAT)?;
            fields.take("solver");
            Self::read(item, name, fields, shared, solvers)
        };
        names.items("solver")?.iter().map(read).collect()
    }

    fn read(
        node: &'a Node,
        solver: &Node,
        mut fields: Fields<'a>,
        shared: Limits,
        solvers: &'a Solvers,
    ) -> Result<Self, Fault> {
        let own_name = fields
            .take("name")
            .map(|name| name.scalar("name").map(|text| (name, text.trim())))
            .transpose()?;
        if let Some((node, "")) = own_name {
            return Err(node.fault("`name` is empty"));
        }
        let (own, written) = (fields.take("limits"), solver.scalar("solver")?);
        let limits = own.map_or(Ok(Limits::default()), read_limits::<G>)?;
        let (name, kind, sweeps, limits) = if written.eq_ignore_ascii_case(external::SOLVER) {
            if let Some(own) = own.filter(|_| limits.states.is_some()) {
                return Err(own.fault(
                    "`states` cannot limit an outside program; use `seconds` or `memory_mb`",
                ));
            }
            let (kind, sweeps) = read_external(node, fields)?;
            (
                external::SOLVER,
                kind,
                sweeps,
                Limits {
                    states: None,
                    ..limits.or(shared).or(external::DEFAULT_LIMITS)
                },
            )
        } else {
            let entry = solvers.find::<G>(written).map_err(|cause| {
                let is_near = nearest(written, [external::SOLVER]).is_some();
                solver.fault(if is_near {
                    format!("there is no solver `{written}`; did you mean `external`?")
                } else {
                    cause
                })
            })?;
            if let Some(own) = own.filter(|_| limits.memory_mb.is_some()) {
                return Err(own.fault("`memory_mb` limits only outside programs"));
            }
            let sweeps = read_params(entry, &fields)?;
            (
                entry.description.name.as_str(),
                Kind::Listed(entry),
                sweeps,
                Limits {
                    memory_mb: None,
                    ..limits.or(shared)
                },
            )
        };
        Ok(Self {
            node,
            name: own_name.map_or(name, |(_, text)| text).to_owned(),
            kind,
            sweeps,
            limits,
        })
    }

    pub fn len(&self) -> u64 {
        self.sweeps
            .iter()
            .map(|(_, sweep)| sweep.len())
            .fold(1, u64::saturating_mul)
    }

    /// One of the variants. The parameter written last changes fastest.
    pub fn variant(&self, mut index: u64, folder: &Path) -> Result<Variant<G>, Fault> {
        let mut written = BTreeMap::new();
        for (name, sweep) in self.sweeps.iter().rev() {
            written.insert(name.clone(), sweep.get(index % sweep.len()));
            index /= sweep.len();
        }
        let (solver, version, params, ready) = match &self.kind {
            Kind::Listed(entry) => {
                let params = entry
                    .description
                    .resolve(&written)
                    .map_err(|cause| self.node.fault(cause))?;
                let ready =
                    (entry.prepare)(&params, folder).map_err(|cause| self.node.fault(cause))?;
                (
                    entry.description.name.as_str(),
                    entry.description.version,
                    params,
                    ready,
                )
            }
            Kind::External {
                command,
                protocol,
                inputs,
            } => {
                let text = command.scalar("command")?;
                let (program, watched) = Program::find(text, &written, inputs, *protocol, folder)
                    .map_err(|cause| command.fault(cause))?;
                let args = written
                    .iter()
                    .map(|(name, text)| (name.clone(), Value::infer(text)));
                let fixed = [("command", text), ("protocol", protocol.name())]
                    .map(|(key, text)| (key.into(), Value::Text(text.into())));
                let params = Params(args.chain(fixed).collect());
                (
                    external::SOLVER,
                    external::VERSION,
                    params,
                    Ready {
                        engine: G::external(program),
                        watched,
                    },
                )
            }
        };
        let label = Label {
            name: self.name.clone(),
            params: written,
        }
        .to_string()
        .into();
        let spec = VariantSpec {
            label,
            name: self.name.clone(),
            solver: solver.into(),
            version,
            params,
            limits: self.limits,
            watched: ready.watched,
        };
        Ok(Variant::new(spec, ready.engine))
    }
}

type Sweeps = Vec<(String, Sweep)>;

fn read_params<G: Game>(entry: &Entry<G>, fields: &Fields) -> Result<Sweeps, Fault> {
    let description = &entry.description;
    let mut sweeps = Vec::new();
    for field in &fields.entries {
        let param = description.find(field.name).map_err(|_| {
            let known = description
                .params
                .iter()
                .map(|param| param.name.as_str())
                .chain(fields.known().iter().copied());
            let cure = suggest(field.name, known);
            field.key.fault(format!(
                "{} has no parameter `{}`; {cure}",
                description.name,
                excerpt(field.name)
            ))
        })?;
        sweeps.push((
            param.name.clone(),
            Sweep::read(&param.name, field.value, Some(param))?,
        ));
    }
    Ok(sweeps)
}

fn read_external<'a, G: Game>(
    node: &Node,
    mut fields: Fields<'a>,
) -> Result<(Kind<'a, G>, Sweeps), Fault> {
    let [command, args, inputs, protocol] =
        ["command", "args", "inputs", "protocol"].map(|key| fields.take(key));
    fields.finish("an external solver, whose own parameters go under `args`,")?;
    let command = command.ok_or_else(|| node.fault("an external solver needs `command`"))?;
    let names: Vec<&str> = G::PROTOCOLS
        .iter()
        .map(|protocol| protocol.name())
        .collect();
    let chosen = setting(protocol, Param::choice("protocol", &names))?.map(|name| name.to_string());
    let protocol = G::PROTOCOLS[names
        .iter()
        .position(|&name| Some(name) == chosen.as_deref())
        .unwrap_or(0)];
    let inputs = inputs.map_or(Ok(&[][..]), |inputs| inputs.items("inputs"))?;
    let inputs = inputs
        .iter()
        .map(|input| input.scalar("inputs").map(str::to_owned))
        .collect::<Result<_, _>>()?;
    let mut sweeps = Vec::new();
    for field in args
        .map(|args| args.fields("`args`"))
        .transpose()?
        .into_iter()
        .flat_map(|args| args.entries)
    {
        let is_plain = field
            .name
            .chars()
            .all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
        if !is_plain || ["", "command", "protocol"].contains(&field.name) {
            return Err(field.key.fault(format!(
                "an argument cannot be called `{}`",
                excerpt(field.name)
            )));
        }
        sweeps.push((
            field.name.to_owned(),
            Sweep::read(field.name, field.value, None)?,
        ));
    }
    Ok((
        Kind::External {
            command,
            protocol,
            inputs,
        },
        sweeps,
    ))
}
