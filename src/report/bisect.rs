//! What a bisection found, in words and as a table.

use std::sync::Arc;

use super::numbers::percent;
use super::page::Finding;
use super::{Chapter, Table};
use crate::analysis::Group;
use crate::experiment::{BisectRecord, Candidate};
use crate::external::short;
use crate::stats::bisect::Ends;
use crate::stats::gate::TOLERANCE;
use crate::words::{counted, excerpt, grouped, shortened};

/// The candidates that a table has room for.
const MOST_ROWS: usize = 40;

/// No model is wholly sure.
fn chance(probability: f64) -> String {
    percent(probability.min(0.999))
}

pub fn finding(record: &BisectRecord, trials: usize) -> Finding {
    let measure = excerpt(&record.measure);
    let mut reason = format!(
        "That took {} on {}",
        counted(trials, "trial"),
        counted(record.played.len(), "commit")
    );
    if !record.skipped.is_empty() {
        reason += &format!(", with {} skipped", grouped(record.skipped.len()));
    }
    reason += ".";
    let headline = match (record.culprit(), &record.candidates[..]) {
        (
            Some(Candidate {
                commit,
                probability,
                ..
            }),
            _,
        ) => {
            let loss = record
                .loss
                .map(|own| format!(", and it is worse by {}", percent(own)));
            let (chance, loss) = (chance(*probability), loss.unwrap_or_default());
            reason = format!("Its probability is {chance}{loss}. {reason}");
            if commit.is_merge {
                reason += " It is a merge, so bisect the branch that it brought in to go on.";
            }
            let subject = shortened(&commit.subject, 100);
            format!(
                "Commit {} made the {measure} worse: “{subject}”.",
                short(&commit.hash)
            )
        }
        (None, []) if record.ends == Ends::Better => {
            format!("No commit is to blame: the second end has the better {measure}.")
        }
        (None, []) if record.ends == Ends::Alike => {
            reason = format!("By its {measure}, the second is at most {TOLERANCE} worse. {reason}");
            "The two ends do not differ.".into()
        }
        (None, []) => {
            reason = format!(
                "The trials ran out before a loss of {measure} was shown or ruled out; raise `runs` \
                 or add inputs to go on. {reason}"
            );
            "The two ends do not differ clearly.".into()
        }
        (None, candidates) => {
            reason += match record.is_settled {
                true => " The commits that could tell them apart had to be skipped.",
                false => " To narrow that down, raise `runs` or add inputs, and bisect again.",
            };
            match candidates {
                [only] => format!(
                    "Commit {} likely made the {measure} worse, but that is not confirmed.",
                    short(&only.commit.hash)
                ),
                _ => format!(
                    "One of {} made the {measure} worse.",
                    counted(candidates.len(), "commit")
                ),
            }
        }
    };
    Finding::new(headline, reason)
}

pub fn candidates(record: &BisectRecord) -> Table {
    let mut shown: Vec<&Candidate> = record.candidates.iter().collect();
    shown.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    shown.truncate(MOST_ROWS);
    Table::of(&shown)
        .text("Commit", |own| short(&own.commit.hash))
        .number("Probability", |own| chance(own.probability))
        .text("Subject", |own| shortened(&own.commit.subject, 72))
        .build()
}

/// The commits that were played, from the good end to the bad one.
pub fn played(record: &BisectRecord, groups: &[Group]) -> Table {
    let with_rows = |(place, label): &(usize, Arc<str>)| {
        Some((
            *place,
            groups.iter().find(|group| group.label() == &**label)?,
        ))
    };
    let played: Vec<_> = record.played.iter().filter_map(with_rows).collect();
    Table::of(&played)
        .number("Step", |(place, _)| grouped(place))
        .text("Variant", |(_, group)| group.label())
        .number("Trials", |(_, group)| grouped(group.rows.len()))
        .number("Failed", |(_, group)| grouped(group.failed()))
        .build()
}

/// Makes the bisection's finding the chapter's answer.
pub fn add(chapter: &mut Chapter, record: &BisectRecord, groups: &[Group]) {
    let trials = groups.iter().map(|group| group.rows.len()).sum();
    chapter.findings.insert(0, finding(record, trials));
    chapter.picture = None;
    chapter
        .body
        .section(&format!("{}: the bisection", groups[0].game.info().title));
    chapter.body.table("The candidates", "", candidates(record));
    chapter
        .body
        .table("The commits that were played", "", played(record, groups));
}
