//! The `tasks` section of an experiment.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::engine::{Judge, Task};
use super::instances;
use crate::experiment::{Content, Fault, Node, Plan, Section, SeedKeys, Seeds};
use crate::external::{Life, Placeholders, Program, Request, Runs};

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

pub fn read(mut section: Section) -> Result<Plan, Fault> {
    let source = section.take("instances");
    let seeds = SeedKeys::take(&mut section);
    let objective = section.take("objective");
    let check = section.take("check");
    section.read_solvers()?;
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
    };
    let mut instances = vec![None];
    if let Some(source) = source {
        let loaded = instances::load(&section.path(source, "instances")?, section.folder)?;
        instances = loaded.into_iter().map(Arc::new).map(Some).collect();
        settings.instances = Some(InstanceSource {
            path: source.text("instances")?.into(),
            count: instances.len() as u64,
        });
    }

    let variants = section.variants(settings.input_count())?;
    let checker = check.map(|node| find_checker(node, &section)).transpose()?;
    let programs = variants
        .iter()
        .filter_map(|variant| variant.program.as_deref());
    if source.is_none()
        && programs
            .chain(&checker)
            .any(|program| program.uses("instance"))
    {
        return Err(section
            .node
            .fault("a command uses {instance}, but `tasks` has no `instances`"));
    }
    let judge = Arc::new(Judge::new(&settings, checker));
    let seeds = settings.seeds;
    let tasks = instances.iter().flat_map(|instance| {
        seeds.all().map(|seed| Task {
            instance: instance.clone(),
            seed,
            judge: Arc::clone(&judge),
        })
    });
    section.plan(settings, variants, tasks)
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

fn find_checker(node: &Node, section: &Section) -> Result<Program, Fault> {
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
        keeps_stderr: true,
        table_files: &[],
    };
    Program::find(&request).map_err(|cause| node.fault(format!("in `check`, {cause}")))
}
