//! What a reader of a report should be wary of.

use super::Chapter;
use super::findings::{MOST_LISTED, listed};
use crate::analysis::{Caveats, Group};
use crate::domain::GameInfo;
use crate::experiment::Conclusion;
use crate::store::{GameResults, StoredResults};
use crate::words::{counted, grouped};

/// That of a run which has not finished.
pub fn partial(results: &StoredResults) -> Option<String> {
    if !results.is_partial {
        return None;
    }
    let sections = || results.by_game();
    let planned = |section: GameResults| section.spec.most_trials(section.input_count());
    let (stored, planned) = (results.rows().count(), sections().map(planned).sum::<u64>());
    let is_fixed = sections().all(|section| section.spec.conclusion.is_none());
    let trials = match is_fixed && stored as u64 <= planned {
        true => format!("{} of its {} trials", grouped(stored), grouped(planned)),
        false => counted(stored, "trial"),
    };
    let mut text = format!(
        "This report is partial: the run has not finished, and has stored {trials}. Those may not \
         be typical of the rest, so every verdict here is provisional."
    );
    let specs = sections().flat_map(|section| &section.spec.variants);
    let waiting = listed(
        specs
            .filter(|spec| spec.trials == Some(0))
            .map(|spec| spec.label.to_string()),
    );
    let tuning = Some(Conclusion::Pending { is_tuning: true });
    if sections().any(|section| section.spec.conclusion == tuning) {
        return Some(
            text + " The variants are points that a tuning tried; harness tune completes it.",
        );
    }
    if !waiting.is_empty() {
        text += &format!(" There are no rows yet of {waiting}.");
    }
    Some(text + " harness run completes it.")
}

/// What must be known before any finding is read.
pub fn unfinished(groups: &[Group]) -> Vec<String> {
    let count = |group: &Group| group.unfinished(&group.objective.measure);
    let describe = |group: &Group| {
        let trials = counted(group.rows.len(), group.game.info().trial);
        format!("{} ({} of {trials})", group.label(), grouped(count(group)))
    };
    let affected = groups.iter().filter(|group| count(group) > 0);
    match listed(affected.map(describe)) {
        names if names.is_empty() => Vec::new(),
        names => vec![format!(
            "Some trials are unfinished, since they failed or were cut off: {names}. \
             They do not show what those solvers can do."
        )],
    }
}

pub fn others(results: &StoredResults, groups: &[Group], chapters: &[Chapter]) -> Vec<String> {
    let mut cautions = of_caveats(&Caveats::about(groups));
    for game_results in results
        .by_game()
        .filter(|results| results.spec.has_unequal_variants())
    {
        let GameInfo { title, trial, .. } = game_results.game.info();
        cautions.push(format!(
            "In {title}, not every variant has every {trial}, so totals cannot be compared."
        ));
    }
    cautions.extend(chapters.iter().flat_map(|chapter| chapter.cautions.clone()));
    let failing = groups.iter().filter(|group| group.failed() > 0);
    let rows = failing.flat_map(|group| group.rows.iter());
    let faults = rows.filter(|row| row.outcome().is_fault()).count();
    if faults > 0 {
        cautions.push(format!(
            "In {} the outcome is error or invalid. The full report gives the reasons under Failures.",
            counted(faults, "trial")
        ));
    }
    cautions
}

pub fn of_caveats(caveats: &Caveats) -> Vec<String> {
    let mut cautions: Vec<_> = mixed_machines(caveats).into_iter().collect();
    if caveats.thread_counts.len() > 1 {
        cautions.push(format!(
            "The thread counts differ ({}), and trials that run side by side slow each other down.",
            listed(caveats.thread_counts.iter().map(usize::to_string))
        ));
    }
    if caveats.has_inflated_times {
        cautions.push(
            "The times of outside programs that an earlier release stored may be inflated, since \
             they include a copy of the harness's memory; --fresh measures them again."
                .into(),
        );
    }
    let warnings = caveats.warnings.iter().take(MOST_LISTED);
    cautions.extend(warnings.map(|warning| format!("Warning: {warning}")));
    cautions
}

fn mixed_machines(caveats: &Caveats) -> Option<String> {
    let what = match (caveats.mixes_processors, caveats.mixes_builds) {
        (true, true) => "processors and builds",
        (true, false) => "processors or instruction sets",
        (false, true) => "builds",
        (false, false) => return None,
    };
    Some(format!(
        "Times from different {what} are mixed here, so compare them with care."
    ))
}
