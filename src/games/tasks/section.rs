//! The `tasks` section of an experiment.

use std::sync::Arc;

use regex::Regex;

use super::instances::{self, Instance, Listing};
use super::judge::Judge;
use super::keys::{
    Aim, OBJECTIVE_ADVICE, find_checker, is_on, read_answers, read_failed_score, read_group_by,
    read_objective, read_patterns, read_sources,
};
use super::output::Reader;
use super::settings::{InstanceSource, TaskSettings};
use super::task::Task;
use super::trial;
use super::{Tasks, features};
use crate::domain::{Par, Protocol};
use crate::experiment::{Configurable, Fault, Node, Plan, Section, SeedKeys};
use crate::search::Limits;

const RUNS_WITHOUT_INSTANCES: u64 = 100;
impl Configurable for Tasks {
    const STARTER: &'static str = include_str!("starter.yaml");
    const PROTOCOLS: &'static [Protocol<Self>] = trial::PROTOCOLS;
    const HAS_CPU_LIMIT: bool = true;

    fn read_section(section: Section<Self>) -> Result<Plan<Self>, Fault> {
        read(section)
    }
}

/// The section's own keys, as they are written.
struct Keys<'a> {
    instances: Option<&'a Node>,
    seeds: SeedKeys<'a>,
    objective: Option<&'a Node>,
    check: Option<&'a Node>,
    read: Option<&'a Node>,
    failed_score: Option<&'a Node>,
    answers: Option<&'a Node>,
    unpack: Option<&'a Node>,
    anytime: Option<&'a Node>,
    capping: Option<&'a Node>,
    features: Option<&'a Node>,
    group_by: Option<&'a Node>,
}

impl<'a> Keys<'a> {
    fn take(section: &mut Section<'a, Tasks>) -> Self {
        Self {
            instances: section.take("instances"),
            seeds: SeedKeys::take(section),
            objective: section.take("objective"),
            check: section.take("check"),
            read: section.take("read"),
            failed_score: section.take("failed_score"),
            answers: section.take("answers"),
            unpack: section.take("unpack"),
            anytime: section.take("anytime"),
            capping: section.take("capping"),
            features: section.take("features"),
            group_by: section.take("group_by"),
        }
    }

    /// The settings that follow from the keys alone.
    fn settings(&self, aim: &Aim, reader: &Reader) -> Result<TaskSettings, Fault> {
        if let (Some(node), Some(_)) = (self.failed_score, aim.clock) {
            return Err(node.fault(
                "where time is the objective, there is no score to fail on; make the checker \
                 exit with 1 for a wrong answer",
            ));
        }
        let default_runs = self.instances.map_or(RUNS_WITHOUT_INSTANCES, |_| 1);
        let check = self.check.map(|node| node.scalar("check")).transpose()?;
        let as_text = |(name, pattern): (&String, &Regex)| (name.clone(), pattern.to_string());
        Ok(TaskSettings {
            seeds: self.seeds.read(default_runs)?,
            check: check.map(String::from),
            read: reader.patterns.iter().map(as_text).collect(),
            failed_score: self.failed_score.map(read_failed_score).transpose()?,
            answers: self
                .answers
                .map(read_answers)
                .transpose()?
                .unwrap_or_default(),
            unpack: is_on(self.unpack, "unpack")?,
            forbids_capping: self.capping.is_some() && !is_on(self.capping, "capping")?,
            ..TaskSettings::new(&aim.name, aim.maximize)
        })
    }

    fn is_anytime(&self, aim: &Aim) -> Result<bool, Fault> {
        match (is_on(self.anytime, "anytime")?, self.anytime, aim.clock) {
            (true, Some(node), Some(_)) => Err(node
                .fault("`anytime` needs an objective that the program prints, and not its time")),
            (is_anytime, ..) => Ok(is_anytime),
        }
    }

    /// Adds the features to the settings. Returns warnings about their table.
    fn join_features(
        &self,
        section: &Section<Tasks>,
        instances: &[Instance],
        settings: &mut TaskSettings,
    ) -> Result<Vec<String>, Fault> {
        let mut notes = Vec::new();
        if let Some(node) = self.features {
            if instances.is_empty() {
                return Err(node.fault("`features` needs `instances`"));
            }
            let subjects = features::Subjects {
                names: instances.iter().map(|own| Arc::clone(&own.name)).collect(),
                folder: instances[0].base_folder(),
                answers: settings.answers.values().map(|own| &**own).collect(),
            };
            let (found, warnings) = features::read(&section.path(node, "features")?, subjects)?;
            (settings.features, notes) = (Arc::new(found), warnings);
        }
        if let Some(node) = self.group_by {
            settings.group_by = read_group_by(node, &settings.features)?;
        }
        Ok(notes)
    }
}

fn read(mut section: Section<Tasks>) -> Result<Plan<Tasks>, Fault> {
    let keys = Keys::take(&mut section);
    section.read_solvers()?;
    let patterns = keys.read.map(read_patterns).transpose()?;
    let lacks_objective = || {
        let cause = format!("`tasks` needs `objective`; {OBJECTIVE_ADVICE}");
        section.node.fault(cause)
    };
    let aim = read_objective(keys.objective.ok_or_else(lacks_objective)?)?;
    let reader = Reader {
        objective: aim.name.clone(),
        patterns: patterns.unwrap_or_default(),
    };
    let mut settings = keys.settings(&aim, &reader)?;

    let (mut listing, mut instances) = (None, Vec::new());
    if let Some(source) = keys.instances {
        let (sources, path) = read_sources(source, &section)?;
        let (found, members) = Listing::new(sources)?;
        instances = instances::load(members, section.folder)?;
        let count = instances.len() as u64;
        settings.instances = Some(InstanceSource { path, count });
        listing = Some(found);
    }
    let note_on_features = keys.join_features(&section, &instances, &mut settings)?;

    let checker = keys
        .check
        .map(|node| find_checker(node, &section))
        .transpose()?;
    section.checker = checker.map(Arc::new);
    section.clock = aim.clock;
    let variants = section.variants(settings.input_count())?;
    let longest = |limit: &dyn Fn(Limits) -> Option<f64>| {
        let limits = variants.iter().filter_map(|own| limit(own.spec.limits));
        limits.fold(0.0, f64::max)
    };
    settings.par = aim.clock.map(|clock| Par {
        factor: aim.par_factor,
        limit: longest(&|limits| limits.on(clock)),
    });
    let tighter =
        |limits: Limits| Some(limits.seconds?.min(limits.cpu_seconds.unwrap_or(f64::MAX)));
    settings.anytime_limit = keys.is_anytime(&aim)?.then(|| longest(&tighter));

    let judge = Arc::new(Judge::new(&settings, reader, section.checker.clone()));
    settings.judge = keys.instances.map(|_| Arc::clone(&judge.fingerprint));
    let mut programs = variants.iter().filter_map(|own| own.program.as_deref());
    if programs.any(|program| judge.shows_name_to(program)) {
        const NO_INSTANCES: &str = "a command uses {instance}, but `tasks` has no `instances`";
        keys.instances
            .ok_or_else(|| section.node.fault(NO_INSTANCES))?;
        instances::tell_twins_apart(&mut instances);
    }
    let instances: Vec<_> = match keys.instances {
        Some(_) => instances.into_iter().map(Arc::new).map(Some).collect(),
        None => vec![None],
    };
    let seeds = settings.seeds;
    let tasks = instances.iter().flat_map(|instance| {
        seeds.all().map(|seed| Task {
            instance: instance.clone(),
            seed,
            cap: None,
            judge: Arc::clone(&judge),
        })
    });
    let mut plan = section.plan(settings, variants, tasks)?;
    plan.notes.extend(note_on_features);
    if let Some(listing) = listing {
        plan.notes.extend(listing.note.clone());
        plan.input_files = Some(Box::new(listing));
    }
    Ok(plan)
}
