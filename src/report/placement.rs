//! Where the reader's own solver stands among the built-in ones.

use super::findings::listed;
use super::headline::Headline;
use super::numbers::or_unknown;
use super::page::Finding;
use super::ranking::{number_name, show, table_with_times};
use crate::analysis::{Ranking, Standing, Verdict, adjust};
use crate::words::{counted, grouped, ordinal, printable};

/// The place of the reader's best variant, and how their variants compare with each other. There
/// are none unless the experiment has both their solver and built-in ones.
pub fn findings<'a>(ranking: &'a Ranking<'a>) -> Vec<Finding> {
    let own = ranking.own();
    let Some(best) = own.first() else {
        return Vec::new();
    };
    let mut findings = vec![finding(ranking, best)];
    if own.len() > 1 {
        let among_own = Headline {
            ranking,
            contest: &ranking.contest(own),
            subject: "Among your own",
            noun: "variant",
            name: |group| group.label().into(),
        };
        findings.push(among_own.finding());
    }
    findings
}

/// For a terminal: the ranking, and the place of each of the reader's variants.
pub fn text(ranking: &Ranking) -> String {
    let table = table_with_times(ranking, &ranking.best_first());
    let paragraph = |own| printable(&finding(ranking, own).text()) + "\n\n";
    table.text() + "\n" + &ranking.own().into_iter().map(paragraph).collect::<String>()
}

fn finding(ranking: &Ranking, own: &Standing) -> Finding {
    let group = own.group;
    let is_ahead = |other: &&Standing| other.rank < own.rank && other.value != own.value;
    let is_level = |other: &Standing| other.rank != own.rank && other.value == own.value;
    let all = &ranking.standings;
    let headline = format!(
        "{} ranks {}{} of {}.",
        group.label(),
        if all.iter().any(is_level) {
            "joint "
        } else {
            ""
        },
        ordinal(1 + all.iter().filter(is_ahead).count()),
        counted(all.len(), "variant")
    );
    let mut sentences = verdicts(ranking, own);
    let trials = counted(group.rows.len(), group.game.info().trial);
    let value = or_unknown(own.value, |value| show(ranking, value));
    sentences.push(format!(
        "Its {} is {value}, over {}.",
        number_name(ranking),
        group.trials_in_words()
    ));
    if group.failed() > 0 {
        sentences.push(format!(
            "It failed {} of {trials}.",
            grouped(group.failed())
        ));
    }
    Finding::new(headline, sentences.join(" "))
}

/// Against the built-in variants.
fn verdicts(ranking: &Ranking, own: &Standing) -> Vec<String> {
    const RELATIONS: [(Verdict, &str); 4] = [
        (Verdict::Better, "is clearly better than"),
        (Verdict::NoClearDifference, "shows no clear difference from"),
        (Verdict::Worse, "is clearly worse than"),
        (Verdict::Untested, "is untested against"),
    ];
    let rivals = ranking.standings.iter().filter(|rival| !rival.is_own);
    let comparisons = adjust(rivals.map(|rival| ranking.compare(rival.group, own.group)));
    let mut sentences = Vec::new();
    for (verdict, relation) in RELATIONS {
        let rivals = comparisons
            .iter()
            .filter(|against| against.verdict() == verdict);
        let names = listed(rivals.map(|against| against.labels.a.clone()));
        if !names.is_empty() {
            let subject = if sentences.is_empty() {
                own.group.label()
            } else {
                "It"
            };
            sentences.push(format!("{subject} {relation} {names}."));
        }
    }
    sentences
}
