//! What a reader of a report should be wary of.

use super::{Chapter, provenance};
use crate::Results;
use crate::analysis::MixedMachines;
use crate::domain::GameInfo;
use crate::words::counted;

pub fn all(results: &Results, chapters: &[Chapter]) -> Vec<String> {
    let runs = provenance::used_runs(results);
    let mut cautions = Vec::new();
    cautions.extend(mixed_machines(MixedMachines::among(
        runs.iter().map(|used| used.run),
    )));
    for game_results in results.by_game().filter(|results| results.spec.is_uneven()) {
        let GameInfo { title, trial, .. } = game_results.game.info();
        cautions.push(format!(
            "In {title}, not every variant has every {trial}, so totals cannot be compared."
        ));
    }
    cautions.extend(chapters.iter().flat_map(|chapter| chapter.cautions.clone()));
    if results.faults() > 0 {
        cautions.push(format!(
            "In {} the outcome is error or invalid. The report gives the reasons under Failures.",
            counted(results.faults(), "trial")
        ));
    }
    cautions
}

pub fn mixed_machines(mixed: MixedMachines) -> Option<String> {
    let what = match (mixed.processors, mixed.builds) {
        (true, true) => "processors and builds",
        (true, false) => "processors or instruction sets",
        (false, true) => "builds",
        (false, false) => return None,
    };
    Some(format!(
        "Times from different {what} are mixed here, so compare them with care."
    ))
}
