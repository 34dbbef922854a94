//! The `tasks` section of an experiment.

use std::collections::BTreeMap;
use std::sync::Arc;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::Tasks;
use super::engine::{self, Task};
use super::instances::{self, Listing, Source};
use super::judge::Judge;
use super::output::Reader;
use crate::domain::Protocol;
use crate::experiment::{Configurable, Content, Fault, Node, Plan, Section, SeedKeys, Seeds};
use crate::external::{Life, Placeholders, Program, Request, Runs};
use crate::words::excerpt;

const RUNS_WITHOUT_INSTANCES: u64 = 100;
const OBJECTIVE_ADVICE: &str = "write `objective: { minimize: NAME }` or `{ maximize: NAME }`, for \
    a program that prints `NAME=number`";

#[derive(Serialize, Deserialize)]
pub struct TaskSettings {
    pub instances: Option<InstanceSource>,
    pub seeds: Seeds,
    pub objective: String,
    pub maximize: bool,
    pub check: Option<String>,
    /// The patterns, by the name of their number.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub read: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_score: Option<FailedScore>,
}

/// The score that means a wrong answer.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailedScore {
    /// The user has said that every score is a real one.
    None,
    #[serde(untagged)]
    Is(f64),
}

#[derive(Serialize, Deserialize)]
pub struct InstanceSource {
    pub path: String,
    pub count: u64,
}

impl TaskSettings {
    pub fn input_count(&self) -> u64 {
        let instances = self.instances.as_ref().map_or(1, |source| source.count);
        instances.saturating_mul(self.seeds.runs)
    }
}

impl Configurable for Tasks {
    const STARTER: &'static str = include_str!("starter.yaml");
    const PROTOCOLS: &'static [Protocol<Self>] = engine::PROTOCOLS;

    fn read_section(section: Section<Self>) -> Result<Plan<Self>, Fault> {
        read(section)
    }
}

fn read(mut section: Section<Tasks>) -> Result<Plan<Tasks>, Fault> {
    let source = section.take("instances");
    let seeds = SeedKeys::take(&mut section);
    let objective = section.take("objective");
    let check = section.take("check");
    let patterns = section.take("read").map(read_patterns);
    let failed_score = section.take("failed_score").map(read_failed_score);
    section.read_solvers()?;
    let patterns = patterns.transpose()?.unwrap_or_default();
    let lacks_objective = || {
        section
            .node
            .fault(format!("`tasks` needs `objective`; {OBJECTIVE_ADVICE}"))
    };
    let (objective, maximize) = read_objective(objective.ok_or_else(lacks_objective)?)?;
    let mut settings = TaskSettings {
        instances: None,
        seeds: seeds.read(source.map_or(RUNS_WITHOUT_INSTANCES, |_| 1))?,
        objective,
        maximize,
        check: check
            .map(|node| node.scalar("check"))
            .transpose()?
            .map(String::from),
        read: (patterns.iter())
            .map(|(name, pattern)| (name.clone(), pattern.to_string()))
            .collect(),
        failed_score: failed_score.transpose()?,
    };
    let (mut listing, mut instances) = (None, Vec::new());
    if let Some(source) = source {
        let (sources, path) = read_sources(source, &section)?;
        let (found, members) = Listing::new(sources)?;
        instances = instances::load(members, section.folder)?;
        let count = instances.len() as u64;
        settings.instances = Some(InstanceSource { path, count });
        listing = Some(found);
    }

    let checker = check.map(|node| find_checker(node, &section)).transpose()?;
    section.checker = checker.map(Arc::new);
    let variants = section.variants(settings.input_count())?;
    let reader = Reader {
        objective: settings.objective.clone(),
        patterns,
    };
    let judge = Arc::new(Judge::new(&settings, reader, section.checker.clone()));
    let mut programs = variants.iter().filter_map(|own| own.program.as_deref());
    if programs.any(|program| judge.shows_name_to(program)) {
        const NO_INSTANCES: &str = "a command uses {instance}, but `tasks` has no `instances`";
        source.ok_or_else(|| section.node.fault(NO_INSTANCES))?;
        instances::tell_twins_apart(&mut instances);
    }
    let instances: Vec<_> = match source {
        Some(_) => instances.into_iter().map(Arc::new).map(Some).collect(),
        None => vec![None],
    };
    let seeds = settings.seeds;
    let tasks = instances.iter().flat_map(|instance| {
        seeds.all().map(|seed| Task {
            instance: instance.clone(),
            seed,
            judge: Arc::clone(&judge),
        })
    });
    let mut plan = section.plan(settings, variants, tasks)?;
    if let Some(listing) = listing {
        plan.notes.extend(listing.note.clone());
        plan.input_files = Some(Box::new(listing));
    }
    Ok(plan)
}

/// With them comes how they were written.
fn read_sources(node: &Node, section: &Section<Tasks>) -> Result<(Vec<Source>, String), Fault> {
    let (mut sources, mut texts) = (Vec::new(), Vec::new());
    for item in node.items("instances")? {
        let written = item.text("instances")?;
        let refuse = |cause| item.fault(format!("the `instances` {written} {cause}"));
        sources.push(Source::new(written, section.folder).map_err(refuse)?);
        texts.push(written);
    }
    Ok((sources, texts.join(", ")))
}

/// Its name, and whether it is to be maximised.
fn read_objective(node: &Node) -> Result<(String, bool), Fault> {
    let unclear = || {
        node.fault(format!(
            "`objective` must say which way is better; {OBJECTIVE_ADVICE}"
        ))
    };
    let Content::Map(_) = node.content else {
        return Err(unclear());
    };
    let mut fields = node.fields("`objective`")?;
    let lowest = fields.take("minimize").or_else(|| fields.take("minimise"));
    let highest = fields.take("maximize").or_else(|| fields.take("maximise"));
    fields.finish("`objective`")?;
    let name = lowest
        .xor(highest)
        .ok_or_else(unclear)?
        .text("objective")?
        .trim();
    if name.is_empty() {
        return Err(node.fault(format!("`objective` names nothing; {OBJECTIVE_ADVICE}")));
    }
    Ok((name.into(), highest.is_some()))
}

fn read_patterns(node: &Node) -> Result<BTreeMap<String, Regex>, Fault> {
    let mut patterns = BTreeMap::new();
    for entry in node.fields("`read`")?.entries {
        let refuse = |cause: &str| {
            let name = excerpt(entry.name);
            entry
                .value
                .fault(format!("the pattern for `{name}` {cause}"))
        };
        let pattern = Regex::new(entry.value.text(entry.name)?).map_err(|cause| {
            let message = cause.to_string();
            let last_line = message.lines().last().unwrap_or_default();
            refuse(&format!("is no regular expression ({last_line})"))
        })?;
        if pattern.captures_len() < 2 {
            return Err(refuse(
                r"needs parentheses round the number, as in '^o (\d+)'",
            ));
        }
        patterns.insert(entry.name.into(), pattern);
    }
    Ok(patterns)
}

fn read_failed_score(node: &Node) -> Result<FailedScore, Fault> {
    let text = node.scalar("failed_score")?;
    match text.parse::<f64>() {
        Ok(score) if score.is_finite() => Ok(FailedScore::Is(score + 0.0)),
        _ if text.eq_ignore_ascii_case("none") => Ok(FailedScore::None),
        _ => Err(node.fault(format!(
            "`failed_score` must be a number or `none`, not `{}`",
            excerpt(text)
        ))),
    }
}

fn find_checker(node: &Node, section: &Section<Tasks>) -> Result<Program, Fault> {
    let none = &BTreeMap::new();
    let request = Request {
        runs: Runs::Command(node.scalar("check")?),
        placeholders: Placeholders {
            args: none,
            of_trial: &["instance", "output", "seed"],
        },
        inputs: &[],
        folder: section.folder,
        cwd: None,
        variables: none,
        life: Life::OneTrial,
        keeps_stderr: false,
        checker: None,
    };
    Program::find(&request).map_err(|cause| node.fault(format!("in `check`, {cause}")))
}
