//! The experiment file that `harness eval` writes for a bot.

use std::path::Path;

use std::sync::Arc;

use super::{AnyPlan, Configurable, ExperimentFile, Flags, Plan, SectionReader, Variant};
use crate::domain::{Domain, Registry};
use crate::experiment::evaluation::{Evaluable, Evaluation};
use crate::external::{self, Target};
use crate::search::Limits;

use crate::{Error, Result};

pub struct Draft {
    evaluation: Evaluation,
    game: &'static dyn Domain,
    runs: u64,
    /// The first seed of the games, or that of the puzzles, if not the usual one.
    pub seed: Option<u64>,
    /// The section's key `size`.
    pub size: Option<String>,
    bot_name: String,
    /// Those of the bot's item, each with its value as YAML.
    keys: Vec<(String, String)>,
    /// Set where the bot is a Python file, run as a program.
    script: Option<String>,
}

impl Draft {
    pub fn new(
        game: &'static dyn Domain,
        evaluation: Evaluation,
        bot: &[String],
        keys: &[(String, String)],
        runs: u64,
    ) -> Result<Self> {
        let bot = Bot::parse(bot)?;
        let mut draft = Self {
            evaluation,
            game,
            runs,
            seed: None,
            size: None,
            bot_name: bot.name,
            keys: Vec::new(),
            script: bot
                .script
                .filter(|_| keys.iter().all(|(key, _)| key != "protocol")),
        };
        draft.set("solver", bot.solver);
        draft.set("name", &quoted(&draft.bot_name));
        draft.set(bot.key, &quoted(&bot.value));
        for (key, value) in keys {
            draft.set(key, value);
        }
        Ok(draft)
    }

    pub fn set(&mut self, key: &str, value: &str) {
        match self.keys.iter_mut().find(|(known, _)| known == key) {
            Some((_, old)) => *old = value.into(),
            None => self.keys.push((key.into(), value.into())),
        }
    }

    /// The experiment's.
    pub fn name(&self) -> String {
        format!("eval-{}-{}", self.bot_name, self.game.info().key)
    }

    /// What the user may have meant, should the bot not work.
    pub fn advice(&self) -> Option<String> {
        let script = self.script.as_ref()?;
        Some(format!(
            "{script} was run as a program. To call a function in it, write {script}:FUNCTION."
        ))
    }

    pub fn bot_name(&self) -> &str {
        &self.bot_name
    }

    /// The bot's first variant.
    pub fn bot<G: Configurable>(&self, solvers: &Registry<G>) -> Result<Arc<Variant<G>>> {
        Ok(Arc::clone(
            &self.read::<Plan<G>>(&[solvers])?.plans[0].variants[0],
        ))
    }

    pub fn read<P: AnyPlan + ?Sized>(
        &self,
        readers: &[&dyn SectionReader<P>],
    ) -> Result<ExperimentFile<P>> {
        let read =
            ExperimentFile::read(&self.text(), Path::new("draft"), readers, Flags::default());
        // The user has seen no file yet, so a line would mean nothing.
        read.map_err(|fault| Error::Input(fault.cause()))
    }

    pub fn text(&self) -> String {
        let item: Vec<_> = self
            .keys
            .iter()
            .map(|(key, value)| format!("{key}: {value}"))
            .collect();
        let items = format!("- {}\n{}", item.join("\n  "), self.evaluation.rivals);
        let settings = (self.evaluation.settings)(self.runs, self.seed);
        let size = self
            .size
            .iter()
            .map(|size| format!("size: {}\n", quoted(size)));
        let size: String = size.collect();
        let section = format!(
            "{size}{settings}\n{}solvers:\n{}",
            self.evaluation.limits,
            indented(&items)
        );
        let (name, key) = (quoted(&self.name()), self.game.info().key);
        format!("name: {name}\n{key}:\n{}", indented(&section))
    }
}

/// The variant that a flag such as `--solver` names: a solver's label, or a bot as `harness eval`
/// takes it, with `keys` as its `--set`. Of the limits, a bot gets only `seconds`.
pub fn named_variant<G: Evaluable>(
    text: &str,
    keys: &[(String, String)],
    limits: Limits,
    solvers: &Registry<G>,
) -> Result<Arc<Variant<G>>, String> {
    let name = text.split('(').next().unwrap_or(text).trim();
    let is_bot = name.contains(['/', ':', '.', ' ']) && solvers.find(name).is_err();
    if !is_bot {
        if !keys.is_empty() {
            return Err(
                "--set is for a bot; write a solver's parameters as in `NAME(depth=3)`".into(),
            );
        }
        return Variant::of_label(text, limits, solvers).map(Arc::new);
    }
    let alone = Evaluation {
        limits: "",
        rivals: "",
        ..G::EVALUATION
    };
    let as_key = |seconds| ("limits".into(), format!("{{ seconds: {seconds} }}"));
    let limits = limits.seconds.map(as_key);
    let keys: Vec<_> = limits.into_iter().chain(keys.iter().cloned()).collect();
    let draft = Draft::new(G::GAME, alone, &[text.into()], &keys, 1);
    draft
        .and_then(|draft| draft.bot(solvers))
        .map_err(|error| error.to_string())
}

/// What the argument BOT stands for.
struct Bot {
    name: String,
    solver: &'static str,
    key: &'static str,
    value: String,
    script: Option<String>,
}

impl Bot {
    fn parse(arguments: &[String]) -> Result<Self> {
        if let [only] = arguments
            && let Some(target) = Target::parse(only)
            && (!only.contains(' ') || Path::new(target.source).is_file())
        {
            let stem = target.source.trim_end_matches(".py");
            return Ok(Self {
                name: name_of(if target.is_in_memory() {
                    target.name
                } else {
                    stem
                }),
                solver: external::PYTHON,
                key: "function",
                value: only.clone(),
                script: None,
            });
        }
        let is_file = |word: &String| Path::new(word).is_file();
        let (mut command, mut script) = (arguments[0].clone(), None);
        let mut words = shlex::split(&command).unwrap_or_default();
        if arguments.len() > 1 || is_file(&command) {
            words = arguments.into();
            script = Some(command).filter(|first| first.ends_with(".py") && arguments.len() == 1);
            if is_file(&words[0]) && !words[0].contains('/') {
                words[0].insert_str(0, "./");
            }
            if words[0].ends_with(".py") && which::which(&words[0]).is_err() {
                words.insert(0, "python3".into());
            }
            command = shlex::try_join(words.iter().map(String::as_str))
                .map_err(|cause| Error::Input(format!("BOT: {cause}")))?;
        }
        // A script says more than its interpreter does.
        let is_script = |word: &&String| is_file(word) && external::is_source(Path::new(word));
        let main = words.iter().find(is_script).or(words.first());
        let stem = main
            .and_then(|word| Path::new(word).file_stem())
            .unwrap_or_default();
        Ok(Self {
            name: name_of(&stem.to_string_lossy()),
            solver: external::SOLVER,
            key: "command",
            value: command,
            script,
        })
    }
}

/// One that needs no quotes in a shell, a label or a file's name.
fn name_of(path: &str) -> String {
    let last = path.rsplit('/').next().unwrap_or(path);
    let is_odd = |letter: char| !letter.is_alphanumeric() && !"._-".contains(letter);
    match last.replace(is_odd, "_") {
        name if name.is_empty() => "bot".into(),
        name => name,
    }
}

/// As YAML, on one line.
fn quoted(text: &str) -> String {
    let plain = serde_yaml::to_string(text).expect("text always serialises");
    match plain.trim_end() {
        line if !line.contains('\n') => line.into(),
        _ => serde_json::Value::from(text).to_string(),
    }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}
