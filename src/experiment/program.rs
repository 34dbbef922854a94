//! The keys of an item whose solver is an outside program.

use super::settings::setting;
use super::sweep::Sweep;
use super::yaml::{Fault, Fields, Node};
use super::{Section, Variant, VariantSpec};
use crate::domain::{Domain, Label, Protocol};
use crate::external::{self, Program, Request};
use crate::search::{Limits, ParamValue};
use crate::words::excerpt;
use crate::{Param, Params};

/// The parameters that every outside program has, besides its `args`.
pub const FIXED_PARAMS: [&str; 2] = ["command", "protocol"];

pub struct ProgramKeys<'a> {
    command: &'a Node,
    protocol: &'static Protocol,
    inputs: Vec<String>,
}

impl<'a> ProgramKeys<'a> {
    /// With the keys come the sweeps of `args`.
    pub fn read(
        item: &Node,
        mut fields: Fields<'a>,
        game: &dyn Domain,
    ) -> Result<(Self, Vec<Sweep>), Fault> {
        let command = fields.take("command");
        let args = fields.take("args");
        let inputs = fields.take("inputs");
        let protocol = fields.take("protocol");
        fields.finish("an external solver, whose own parameters go under `args`,")?;
        let keys = Self {
            command: command.ok_or_else(|| item.fault("an external solver needs `command`"))?,
            protocol: read_protocol(protocol, item, game)?,
            inputs: inputs.map(read_inputs).transpose()?.unwrap_or_default(),
        };
        Ok((keys, args.map(read_args).transpose()?.unwrap_or_default()))
    }

    pub fn variant(
        &self,
        label: &Label,
        limits: Limits,
        section: &Section,
    ) -> Result<Variant, Fault> {
        let command = self.command.scalar("command")?;
        let games = section.solvers.games();
        let request = Request {
            command,
            args: &label.params,
            inputs: &self.inputs,
            takes_seed: self.protocol.takes_seed,
            folder: section.folder,
            table_files: &Vec::from_iter(games.iter().map(|game| game.schema().file_name())),
        };
        let program = Program::find(&request).map_err(|cause| self.command.fault(cause))?;

        let mut params = Params::default();
        for (name, text) in &label.params {
            params.insert(name, ParamValue::infer(text));
        }
        params.insert("command", ParamValue::Text(command.into()));
        params.insert("protocol", ParamValue::Text(self.protocol.name.into()));
        let spec = VariantSpec {
            label: label.to_string().into(),
            name: label.name.clone(),
            solver: external::SOLVER.into(),
            version: external::VERSION,
            params,
            limits: limits.or(self.default_limits()),
            watched: Vec::new(),
            trials: None,
        };
        Variant::of_program(section.game, spec, program, self.protocol.engine)
            .map_err(|cause| self.command.fault(cause))
    }

    /// A program that keeps answering is cut off only by a limit that the user set.
    fn default_limits(&self) -> Limits {
        let seconds = external::DEFAULT_LIMITS
            .seconds
            .filter(|_| !self.protocol.answers_in_turns);
        Limits {
            seconds,
            ..external::DEFAULT_LIMITS
        }
    }
}

fn read_protocol(
    node: Option<&Node>,
    item: &Node,
    game: &dyn Domain,
) -> Result<&'static Protocol, Fault> {
    let protocols = game.protocols();
    let names = Vec::from_iter(protocols.iter().map(|protocol| protocol.name));
    let found = match setting(node, Param::choice("protocol", &names))? {
        Some(name) => protocols
            .iter()
            .find(|protocol| protocol.name == name.to_string()),
        None => protocols.first(),
    };
    found.ok_or_else(|| item.fault(format!("no outside program can play {}", game.info().title)))
}

fn read_inputs(node: &Node) -> Result<Vec<String>, Fault> {
    let path = |input: &Node| input.text("inputs").map(str::to_owned);
    node.items("inputs")?.iter().map(path).collect()
}

fn read_args(node: &Node) -> Result<Vec<Sweep>, Fault> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    let mut sweeps = Vec::new();
    for entry in node.fields("`args`")?.entries {
        let name = entry.name;
        if name.is_empty() || !name.chars().all(is_plain) || FIXED_PARAMS.contains(&name) {
            let cause = format!("an argument cannot be called `{}`", excerpt(name));
            return Err(entry.key.fault(cause));
        }
        sweeps.push(Sweep::read(name, entry.value, None)?);
    }
    Ok(sweeps)
}
