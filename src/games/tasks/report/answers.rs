//! Wrong answers, and answers that contradict each other.

use std::collections::BTreeSet;

use crate::analysis::{Claim, Disagreement, Group};
use crate::domain::{Outcome, StoredRow};
use crate::report::findings::{MOST_LISTED, listed};
use crate::report::{Chapter, Table};
use crate::words::{counted, excerpt};

/// Says it before any finding, and lists the disagreements.
pub fn add(chapter: &mut Chapter, groups: &[Group]) {
    let disagreements = Disagreement::among(groups);
    chapter.alarms.extend(dispute(&disagreements, &groups[0]));
    let disqualified = groups.iter().filter(|group| group.is_disqualified);
    let sentences = disqualified.take(MOST_LISTED).filter_map(disqualification);
    chapter.alarms.extend(sentences);

    let table = Table::of(&disagreements)
        .text("Instance", |own| &own.case)
        .text("Answers", in_words);
    (chapter.finding_tables).table("Where the solvers disagree", "", table.build());
}

fn dispute(all: &[Disagreement], any_group: &Group) -> Option<String> {
    let cure = match any_group.objective.checker {
        Some(_) => "The checker accepted both. None of them is decided best until",
        None => "None of them is decided best until a checker or",
    };
    let first = all.first()?;
    let claims = all.iter().flat_map(|own| &own.claims);
    let involved: BTreeSet<&str> = claims.flat_map(|claim| claim.variants.clone()).collect();
    let cases = match all.len() {
        1 => String::new(),
        _ => format!(
            " They are {}.",
            listed(all.iter().map(|own| own.case.clone()))
        ),
    };
    Some(format!(
        "The answers of {} disagree on {}, so one is wrong.{cases} On {}, {}. {cure} a column \
         `answer` in `features` settles it.",
        listed(involved.into_iter().map(String::from)),
        counted(all.len(), any_group.case_noun()),
        first.case,
        in_words(first)
    ))
}

/// `SAT comes from a and b; UNSAT comes from c`.
fn in_words(disagreement: &Disagreement) -> String {
    let describe = |claim: &Claim| {
        let variants = listed(claim.variants.iter().map(ToString::to_string));
        format!("{} comes from {variants}", excerpt(claim.answer))
    };
    let claims: Vec<String> = disagreement.claims.iter().map(describe).collect();
    claims.join("; ")
}

fn disqualification(group: &Group) -> Option<String> {
    let wrong = |row: &&StoredRow| row.outcome() == Outcome::Invalid;
    let first = group.rows.iter().find(wrong)?;
    Some(format!(
        "{} is disqualified for {}, as on {}: {}. All its trials count as failed.",
        group.label(),
        counted(group.count(Outcome::Invalid), "wrong answer"),
        group.trial_name(*first),
        first.detail()?.lines().next()?
    ))
}
