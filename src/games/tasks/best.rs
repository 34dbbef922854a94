//! The best solution to an instance, among those that a results folder keeps.

use std::collections::BTreeSet;

use super::Tasks;
use super::instances::Names;
use super::record::TaskRow;
use super::settings::TaskSettings;
use crate::analysis::Group;
use crate::domain::{Origin, Runnable, Solution, StoredRow};
use crate::store::foreign::IMPORTED;
use crate::store::{GameResults, StoredResults, solutions};
use crate::words::{excerpt, suggest};
use crate::{Error, Result};

pub struct Best {
    pub solution: Solution,
    /// The name of its score.
    pub objective: String,
    /// What the user should know of it.
    pub warnings: Vec<String>,
}

pub fn find(results: &StoredResults, instance: &str) -> Result<Best> {
    let refuse = |cause: String| Error::in_file(&results.folder, cause);
    let section = results.of_game(Tasks::GAME);
    let section = section.ok_or_else(|| refuse("has no tasks, and so no answers".into()))?;
    let (name, hash) = find_instance(section, instance).map_err(refuse)?;
    let groups = Group::all(section);
    let field = Field::new(section.settings(), &groups, name);

    let mut kept = solutions::read(&results.folder, hash)?;
    kept.retain(|own| field.admits(&own.about));
    // An equal file under another name stands in only where this one has no solution of its own.
    let is_own = |solution: &Solution| *solution.about.instance == *name;
    let solution = kept.into_iter().max_by(|a, b| {
        let by_score = field
            .merit(a.about.score)
            .total_cmp(&field.merit(b.about.score));
        is_own(a).cmp(&is_own(b)).then(by_score)
    });
    let Some(solution) = solution else {
        let cause = match field.rows.first() {
            None => "no trial has solved it",
            Some(_) if &*groups[0].spec.solver == IMPORTED => "an import holds no output",
            Some(_) => "its trials' output was not kept; a run with --fresh keeps it",
        };
        let (folder, name) = (results.folder.display(), excerpt(name));
        return Err(Error::Failed(format!(
            "{folder}: there is no answer to {name}, since {cause}"
        )));
    };
    Ok(Best {
        warnings: field.warnings(&solution.about),
        objective: field.settings.objective,
        solution,
    })
}

/// What the last run found on one instance.
struct Field<'a> {
    settings: TaskSettings,
    disqualified: BTreeSet<&'a str>,
    /// The other variants' trials that solved it.
    rows: Vec<StoredRow<'a>>,
    /// What those answered.
    answers: BTreeSet<&'a str>,
}

impl<'a> Field<'a> {
    fn new(settings: TaskSettings, groups: &'a [Group<'a>], instance: &str) -> Self {
        let (disqualified, others): (Vec<_>, Vec<_>) =
            groups.iter().partition(|group| group.is_disqualified);
        let has_solved =
            |row: &StoredRow| row.instance() == Some(instance) && row.score().is_some();
        let rows = others.into_iter().flat_map(|own| own.rows.iter().copied());
        let rows: Vec<_> = rows.filter(has_solved).collect();
        Self {
            settings,
            disqualified: disqualified.into_iter().map(Group::label).collect(),
            answers: rows.iter().filter_map(|row| row.answer()).collect(),
            rows,
        }
    }

    /// Higher is better.
    fn merit(&self, score: f64) -> f64 {
        if self.settings.maximize {
            score
        } else {
            -score
        }
    }

    /// Whether a kept solution, which may be of an earlier run, is still to be believed.
    fn admits(&self, about: &Origin) -> bool {
        let is_its_row =
            |row: &StoredRow| row.seed() == about.seed && row.score() == Some(about.score);
        let is_comparable =
            self.settings.judge.as_ref() == Some(&about.judge) || self.rows.iter().any(is_its_row);
        let is_contradicted = |answer: &str| {
            let refutation = self.settings.features.refute(&about.instance, answer);
            refutation.is_some() || (!self.answers.is_empty() && !self.answers.contains(answer))
        };
        is_comparable
            && !about.answer.as_deref().is_some_and(is_contradicted)
            && !self.disqualified.contains(&*about.variant)
    }

    fn warnings(&self, about: &Origin) -> Vec<String> {
        let mut scores = self.rows.iter().filter_map(|row| row.score());
        let mut warnings = Vec::new();
        if self.answers.len() > 1 {
            warnings.push("the solvers disagree on this instance".into());
        }
        if scores.any(|score| self.merit(score) > self.merit(about.score)) {
            warnings.push("a better trial's output was not kept".into());
        }
        if about.is_edited {
            warnings.push("paths or values of `env` were left out of this output".into());
        }
        warnings
    }
}

/// Its name and its hash.
fn find_instance<'a>(
    section: GameResults<'a>,
    written: &str,
) -> Result<(&'a str, &'a str), String> {
    let rows = section.table.rows();
    let all: BTreeSet<_> = rows
        .filter_map(|row| row.instance().zip(row.instance_hash()))
        .collect();
    let all: Vec<(&str, &str)> = all.into_iter().collect();
    if all.is_empty() {
        return Err("its tasks have no `instances`, so no answers are kept".into());
    }
    let names = || all.iter().map(|&(name, _)| name);
    let found = Names::new(names().collect()).find(written)?;
    let lacks = || {
        format!(
            "there is no instance `{}`; {}",
            excerpt(written),
            suggest(written, names())
        )
    };
    Ok(all[found.ok_or_else(lacks)?.place])
}
