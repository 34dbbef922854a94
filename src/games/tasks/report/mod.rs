//! The tasks part of a report.

mod answers;
mod anytime;
mod competition;
mod losses;
mod plots;
mod tables;

use std::collections::HashMap;

use super::Tasks;
use super::judge::claim_name;
use super::record::TaskRow;
use super::settings::TaskSettings;
use crate::analysis::{Contest, Group, Ranking};
use crate::domain::{Measure, StoredRow};
use crate::report::page::{Finding, Page};
use crate::report::{self, Chapter, Reported, breakdown, reported, sweeps};
use crate::store::GameResults;
use crate::store::foreign::IMPORTED;
use crate::words::{counted, grouped};

const CSV_FILE: &str = "tasks.csv";

impl Reported for Tasks {
    fn report_files(&self) -> &'static [&'static str] {
        &[CSV_FILE]
    }

    fn chapter(&self, results: GameResults, ranking: &Ranking, contest: &Contest) -> Chapter {
        let groups = ranking.groups;
        let settings: TaskSettings = results.settings();
        let mut body = Page::default();
        body.section("Tasks");
        tables::add_scores(&mut body, ranking);
        let mut findings = Vec::new();
        match ranking.par() {
            Some(par) => findings.extend(competition::add(&mut body, ranking, contest, par)),
            None => body.figures(plots::all(ranking)),
        }
        sweeps::add(
            &mut body,
            groups,
            &[&report::ranking::quantity(ranking)],
            None,
        );
        tables::add_by_instance(&mut body, ranking);
        tables::add_best_found(&mut body, groups);
        reported::end_section(&mut body, ranking, CSV_FILE, tables::unrounded(ranking));
        // Under a time objective, each variant's worst instances are just some of its time-outs.
        if ranking.par().is_none() {
            losses::add(&mut body, ranking, contest);
        }
        let unrequested = findings.len();
        if let Some(limit) = settings.anytime_limit {
            findings.extend(anytime::add(&mut body, ranking, limit));
        }
        if !settings.group_by.is_empty() {
            body.section("Tasks: where each is better");
        }
        for feature in &settings.group_by {
            findings.extend(breakdown::add(&mut body, feature, ranking, contest));
        }
        let mut chapter = Chapter {
            scope: scope(&settings, groups),
            terminal_findings: findings.iter().map(Finding::text).collect(),
            requested_findings: findings[unrequested..].to_vec(),
            findings,
            cautions: equal_instances(&groups[0]).into_iter().collect(),
            terminal_table: tables::scores(ranking),
            body,
            ..Chapter::default()
        };
        answers::add(&mut chapter, groups);
        chapter
    }
}

fn scope(settings: &TaskSettings, groups: &[Group]) -> String {
    let seeds = counted(settings.seeds.runs as usize, "seed");
    let inputs = match &settings.instances {
        Some(source) => {
            let instances = counted(source.count as usize, "instance");
            format!("{instances} from {}, with {seeds} each", source.path)
        }
        None => seeds,
    };
    let aim = if settings.maximize {
        "maximise"
    } else {
        "minimise"
    };
    let judge = match (&settings.check, settings.par) {
        _ if &*groups[0].spec.solver == IMPORTED => "Another tool measured these trials",
        (Some(_), _) => "A checker judged each answer",
        (None, Some(_)) => "No checker judged the answers",
        (None, None) => "With no checker, the scores are the programs' own word",
    };
    let limit = settings
        .par
        .map(|par| format!(" within a limit of {} s", par.limit));
    let variants = counted(groups.len(), "variant");
    format!(
        "Tasks: {variants} on {inputs}, to {aim} {}{}. {judge}.",
        settings.objective,
        limit.unwrap_or_default()
    )
}

/// Counts the trials in which the checker or the clock found another score than the program printed.
pub fn overruled_claims(label: &str, rows: &[StoredRow], measure: &Measure) -> Option<String> {
    let objective = &measure.name;
    let name = claim_name(objective);
    let with_claim = |row: &StoredRow| Some((row.metric(&name)?, row.score()?));
    let mut overruled = rows.iter().filter_map(with_claim);
    let (claim, found) = overruled.next()?;
    if measure.par().is_some() {
        return Some(format!(
            "{label} prints its own `{objective}`, but what counts is the time that the harness \
             measures. Its figure is kept as `metric_{name}`; to rank by that, print it under \
             another name."
        ));
    }
    Some(format!(
        "the checker overruled {label} in {} of {}. In the first, it claims a {objective} of {claim} \
         where the checker finds {found}.",
        grouped(1 + overruled.count()),
        counted(rows.len(), "trial")
    ))
}

fn equal_instances(group: &Group) -> Option<String> {
    if group.cases.rows.len() == group.rows.len() {
        return None;
    }
    let mut names = HashMap::new();
    group.rows.iter().find_map(|row| {
        let name = row.instance()?;
        let first = *names.entry(row.instance_hash()?).or_insert(name);
        (first != name).then(|| {
            format!(
                "Instances with equal contents, such as {first} and {name}, count once in \
                means and tests."
            )
        })
    })
}
