//! The tasks part of a report.

mod losses;
mod plots;
mod tables;

use std::collections::HashMap;

use super::Tasks;
use super::judge::claim_name;
use super::record::TaskRow;
use super::section::TaskSettings;
use crate::analysis::{Contest, Group, Ranking};
use crate::domain::StoredRow;
use crate::report::page::Page;
use crate::report::{self, Chapter, Reported, reported, sweeps};
use crate::store::GameResults;
use crate::words::{counted, grouped};

const CSV_FILE: &str = "tasks.csv";

impl Reported for Tasks {
    fn report_files(&self) -> &'static [&'static str] {
        &[CSV_FILE]
    }

    fn chapter(&self, results: GameResults, ranking: &Ranking, contest: &Contest) -> Chapter {
        let groups = ranking.groups;
        let mut body = Page::default();
        body.section("Tasks");
        tables::add_scores(&mut body, ranking);
        body.figures(plots::all(ranking));
        sweeps::add(
            &mut body,
            groups,
            &[&report::ranking::quantity(ranking)],
            None,
        );
        tables::add_best_found(&mut body, groups);
        reported::end_section(&mut body, ranking, CSV_FILE, tables::unrounded(ranking));
        losses::add(&mut body, ranking, contest);
        Chapter {
            scope: scope(&results.settings(), groups.len()),
            cautions: equal_instances(&groups[0]).into_iter().collect(),
            terminal_table: tables::scores(ranking),
            body,
            ..Chapter::default()
        }
    }
}

fn scope(settings: &TaskSettings, variants: usize) -> String {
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
    let judge = match settings.check {
        Some(_) => "A checker judged each answer",
        None => "With no checker, the scores are the programs' own word",
    };
    let variants = counted(variants, "variant");
    format!(
        "Tasks: {variants} on {inputs}, to {aim} {}. {judge}.",
        settings.objective
    )
}

/// Counts the trials in which the checker found another score than the program printed.
pub fn overruled_claims(label: &str, rows: &[StoredRow], objective: &str) -> Option<String> {
    let name = claim_name(objective);
    let with_claim = |row: &StoredRow| Some((row.metric(&name)?, row.score()?));
    let mut overruled = rows.iter().filter_map(with_claim);
    let (claim, found) = overruled.next()?;
    Some(format!(
        "the checker overruled {label} in {} of {}. In the first, it claims a {objective} of {claim} \
         where the checker finds {found}.",
        grouped(1 + overruled.count()),
        counted(rows.len(), "trial")
    ))
}

fn equal_instances(group: &Group) -> Option<String> {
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
