//! The keys of an item whose solver is an outside program or a Python function.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::options::{self, ProgramKey};
use super::replicates::{REPLICATES, Replicates};
use super::revisions::SourceKeys;
use super::section::Site;
use super::settings::{setting, switch};
use super::sweep::Sweep;
use super::yaml::{Fault, Fields, Node, keyword};
use super::{Configurable, Content, Variant, VariantSpec};
use crate::domain::{Label, Options, Protocol};
use crate::external::{self, Life, Placeholders, Program, PythonCall, Request, Runs, Target};
use crate::search::{Limits, ParamValue};
use crate::words::excerpt;
use crate::{Param, Params};

/// The parameters that every command has, besides its `args`.
pub const FIXED_PARAMS: [&str; 2] = ["command", "protocol"];
/// The option that holds a Python function's keyword arguments.
pub const ARGUMENTS: &str = "arguments";
const DEFAULT_PYTHON: &str = "python3";

#[derive(Clone)]
pub struct ProgramKeys<G: Configurable> {
    /// The `command`, or the `function`.
    main: Node,
    pub source: SourceKeys,
    pub replicates: Option<Replicates>,
    /// The game's part of the adapter, for a function.
    adapter: Option<&'static str>,
    protocol: &'static Protocol<G>,
    inputs: Vec<String>,
    options: Options,
    is_reused: bool,
    /// The values among `args` that are text whatever they look like, each after its name.
    strings: BTreeSet<(String, String)>,
}

impl<G: Configurable> ProgramKeys<G> {
    /// With the keys come the sweeps of `args`. With an adapter, the item names a function.
    pub fn read(
        item: &Node,
        mut fields: Fields,
        adapter: Option<&'static str>,
    ) -> Result<(Self, Vec<Sweep>), Fault> {
        let (what, main_key) = match adapter {
            Some(_) => ("a Python solver", "function"),
            None => ("an external solver", "command"),
        };
        let main = fields.take(main_key);
        let args = fields.take("args");
        let replicates = fields.take(REPLICATES);
        let inputs = fields.take("inputs");
        let reuse = fields.take("reuse").map(|node| switch(node, "reuse"));
        let source = SourceKeys::take(&mut fields);
        let mut options = read_options::<G>(&mut fields, adapter.is_some())?;
        options.extend(
            source
                .script()?
                .map(|script| ("build".into(), script.into())),
        );
        let interpreter = adapter.and_then(|_| fields.take("python"));
        let protocol = match adapter {
            Some(_) => G::PROTOCOLS.iter().find(|protocol| protocol.lasts),
            None => read_protocol(fields.take("protocol"))?,
        };
        fields.finish(&format!("{what}, whose own parameters go under `args`,"))?;
        let main = main.ok_or_else(|| item.fault(format!("{what} needs `{main_key}`")))?;
        let protocol = protocol.ok_or_else(|| {
            item.fault(format!(
                "no outside program can play {}",
                G::GAME.info().title
            ))
        })?;

        if adapter.is_some() {
            options.insert(main_key.into(), main.text(main_key)?.into());
        }
        if let Some(interpreter) = interpreter.filter(|node| !node.is_text(DEFAULT_PYTHON)) {
            options.insert("python".into(), interpreter.text("python")?.into());
        }
        if !protocol.lasts {
            // Its process is fresh anyway.
            options.remove(ProgramKey::FRESH_PROCESS.name);
        }
        let sweeps = args.map(|node| read_args(node, "args")).transpose()?;
        let mut sweeps = sweeps.unwrap_or_default();
        source.add_sweep(&mut sweeps)?;
        let mut strings = BTreeSet::new();
        let pooled = replicates
            .map(|node| Replicates::read(node, &sweeps))
            .transpose()?;
        for node in args.into_iter().chain(replicates) {
            strings.extend(strings_among(node)?);
        }
        let keys = Self {
            replicates: pooled,
            main: main.clone(),
            source,
            adapter,
            protocol,
            inputs: inputs.map(read_inputs).transpose()?.unwrap_or_default(),
            options,
            is_reused: reuse.transpose()?.flatten().is_some(),
            strings,
        };
        keys.check_in_memory(item)?;
        Ok((keys, sweeps))
    }

    pub fn is_in_memory(&self) -> bool {
        let target = self
            .options
            .get("function")
            .and_then(|own| Target::parse(own));
        target.is_some_and(|target| target.is_in_memory())
    }

    /// Fails on the keys that would do nothing for a function in memory.
    fn check_in_memory(&self, item: &Node) -> Result<(), Fault> {
        const OF_A_PROCESS: [&str; 6] = [
            "commit",
            "cwd",
            "env",
            "fresh_process",
            "keep_stderr",
            "python",
        ];
        let entries = item.fields("an item")?.entries;
        let idle = entries
            .iter()
            .find(|entry| OF_A_PROCESS.contains(&entry.name));
        match idle.filter(|_| self.is_in_memory()) {
            Some(entry) => Err(entry.key.fault(format!(
                "`{}` needs a function in a file, since one in memory has no process of its own",
                entry.name
            ))),
            None => Ok(()),
        }
    }

    /// With a revision, the variant is that of a commit. `label` has only its `args`.
    pub fn variant(
        &self,
        label: &Label,
        revision: Option<&str>,
        mut limits: Limits,
        site: &Site,
    ) -> Result<Variant<G>, Fault> {
        if let Some(clock) = site.clock {
            let any = limits.seconds.or(limits.cpu_seconds);
            let seconds = limits
                .on(clock)
                .or(any)
                .or(external::DEFAULT_LIMITS.seconds);
            limits = limits.with(clock, seconds);
        }
        let mut spec = self.spec(label, limits)?;
        let warnings = unused_arguments(&spec);
        let at_commit = |revision| {
            self.source
                .check_out(revision, label, &mut spec, site, &self.main)
        };
        let checkout = revision.map(at_commit).transpose()?;
        let options = &spec.options;
        let runs = match self.adapter {
            None => Runs::Command(spec.params.text("command")),
            Some(adapter) => Runs::Python(PythonCall {
                interpreter: options.get("python").map_or(DEFAULT_PYTHON, String::as_str),
                function: &options["function"],
                adapter,
                options,
            }),
        };
        let request = Request {
            runs,
            placeholders: Placeholders {
                args: &label.params,
                of_trial: self.protocol.placeholders,
            },
            inputs: &self.inputs,
            folder: checkout.as_ref().map_or(&site.folder, |own| &own.folder),
            checkout: checkout.clone(),
            cwd: ProgramKey::CWD.get(options),
            variables: &options::variables(options),
            life: self.life(),
            keeps_stderr: ProgramKey::KEEP_STDERR.get(options).is_some(),
            checker: site.checker.as_deref(),
        };
        // Where the cache keeps a commit means nothing to the user, or to those who get the results.
        let located = |cause: String| match revision.zip(checkout.as_ref()) {
            Some((revision, checkout)) => {
                let cause = cause.replace(&*checkout.root.to_string_lossy(), revision);
                format!("at {}, {cause}", excerpt(revision))
            }
            None => cause,
        };
        let mut variant = Program::find(&request)
            .and_then(|program| Variant::of_program(spec, program, self.protocol.engine))
            .map_err(|cause| self.main.fault(located(cause)))?;
        variant.is_reused = self.is_reused || revision.is_some();
        variant.warnings = warnings;
        Ok(variant)
    }

    fn spec(&self, label: &Label, limits: Limits) -> Result<VariantSpec, Fault> {
        let mut params = Params::default();
        for (name, text) in &label.params {
            params.insert(name, ParamValue::infer(text));
        }
        let mut options = self.options.clone();
        let solver = if self.adapter.is_some() {
            options.insert(ARGUMENTS.into(), self.keyword_arguments(label));
            external::PYTHON
        } else {
            let command = self.main.scalar("command")?;
            params.insert("command", ParamValue::Text(command.into()));
            params.insert("protocol", ParamValue::Text(self.protocol.name.into()));
            external::SOLVER
        };
        Ok(VariantSpec {
            label: label.to_string().into(),
            name: label.name.clone(),
            solver: solver.into(),
            version: external::VERSION,
            params,
            limits: limits.or(self.default_limits(limits)),
            options,
            ..VariantSpec::default()
        })
    }

    /// As a JSON object, in which each has the type that it has in YAML.
    fn keyword_arguments(&self, label: &Label) -> String {
        let typed = |(name, text): (&String, &String)| {
            let is_string = self.strings.contains(&(name.clone(), text.clone()));
            let value = text.parse::<Json>().ok().or_else(|| keyword(text));
            let value = value.or_else(|| {
                Some(
                    text.parse::<f64>()
                        .ok()
                        .filter(|number| number.is_finite())?
                        .into(),
                )
            });
            (
                name.clone(),
                value
                    .filter(|_| !is_string)
                    .unwrap_or_else(|| text.as_str().into()),
            )
        };
        Json::Object(label.params.iter().map(typed).collect()).to_string()
    }

    fn life(&self) -> Life {
        match ProgramKey::FRESH_PROCESS.get(&self.options) {
            _ if !self.protocol.lasts => Life::OneTrial,
            Some(_) => Life::FreshEachTrial,
            None => Life::ManyTrials,
        }
    }

    /// A program that keeps answering is cut off only by a limit that the user set. Any other has
    /// time enough to reach its limit on CPU time.
    fn default_limits(&self, set: Limits) -> Limits {
        let enough = 2.0 * set.cpu_seconds.unwrap_or(0.0);
        let seconds = external::DEFAULT_LIMITS
            .seconds
            .map(|default| default.max(enough))
            .filter(|_| !self.protocol.answers_in_turns);
        Limits {
            seconds,
            ..external::DEFAULT_LIMITS
        }
    }

    pub fn is_self_reported(&self) -> bool {
        Some(self.protocol.name) == G::GAME.info().self_reporting_protocol
    }
}

/// A sentence for each of `args` that neither the command nor `env` passes on.
fn unused_arguments(spec: &VariantSpec) -> Vec<String> {
    let Some(command) = spec.params.get("command") else {
        return Vec::new();
    };
    let variables: String = spec.options.values().cloned().collect();
    let text = command.to_string().replace("...}", "}") + &variables;
    let keys = spec.params.iter().map(|(key, _)| key.as_str());
    let arguments = keys.filter(|key| !FIXED_PARAMS.contains(key));
    let placeholders = arguments.map(|key| format!("{{{key}}}"));
    let unused = placeholders.filter(|placeholder| !text.contains(placeholder));
    let sentence = |placeholder| format!("the command of {} does not use {placeholder}", spec.name);
    unused.map(sentence).collect()
}

fn read_options<G: Configurable>(fields: &mut Fields, is_python: bool) -> Result<Options, Fault> {
    let variables = fields.take("env").map(options::read_variables);
    let mut options = variables.transpose()?.unwrap_or_default();
    let mut keys = vec![ProgramKey::CWD, ProgramKey::KEEP_STDERR];
    if G::PROTOCOLS.iter().any(|protocol| protocol.lasts) {
        keys.push(ProgramKey::FRESH_PROCESS);
    }
    keys.extend(G::PROGRAM_KEYS);
    for key in keys
        .iter()
        .filter(|key| is_python || !key.is_only_for_python)
    {
        if let Some(node) = fields.take(key.name) {
            options.extend((key.read)(node, key.name)?.map(|value| (key.name.into(), value)));
        }
    }
    Ok(options)
}

fn read_protocol<G: Configurable>(
    node: Option<&Node>,
) -> Result<Option<&'static Protocol<G>>, Fault> {
    let protocols = G::PROTOCOLS;
    let names: Vec<_> = protocols.iter().map(|protocol| protocol.name).collect();
    Ok(match setting(node, Param::choice("protocol", &names))? {
        Some(name) => protocols
            .iter()
            .find(|protocol| protocol.name == name.to_string()),
        None => protocols.first(),
    })
}

fn read_inputs(node: &Node) -> Result<Vec<String>, Fault> {
    let path = |input: &Node| input.text("inputs").map(str::to_owned);
    node.items("inputs")?.iter().map(path).collect()
}

/// `key` is `args` or `replicates`.
pub(super) fn read_args(node: &Node, key: &str) -> Result<Vec<Sweep>, Fault> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    let mut sweeps = Vec::new();
    for entry in node.fields(&format!("`{key}`"))?.entries {
        let name = entry.name;
        if name.is_empty() || !name.chars().all(is_plain) || FIXED_PARAMS.contains(&name) {
            let cause = format!("an argument cannot be called `{}`", excerpt(name));
            return Err(entry.key.fault(cause));
        }
        sweeps.push(Sweep::read(name, entry.value, None)?);
    }
    Ok(sweeps)
}

fn strings_among(args: &Node) -> Result<BTreeSet<(String, String)>, Fault> {
    let mut strings = BTreeSet::new();
    for entry in args.fields("`args`")?.entries {
        let options = match entry.value.content {
            Content::Map(_) => entry.value.fields(entry.name)?.take("choose"),
            _ => None,
        };
        for item in options.unwrap_or(entry.value).items(entry.name)? {
            if let (true, Ok(text)) = (item.is_string, item.scalar(entry.name)) {
                strings.insert((entry.name.into(), text.into()));
            }
        }
    }
    Ok(strings)
}
