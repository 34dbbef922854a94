//! Where a user's own bot stands among the built-in players.

use super::findings::listed;
use super::numbers::duration;
use super::page::Finding;
use super::table::TableColumn;
use crate::analysis::{Group, Ranking, Verdict, adjust};
use crate::words::{counted, grouped, printable};

/// Only for an experiment with a single bot, since the other findings then seldom name it.
pub fn finding(ranking: &Ranking) -> Option<Finding> {
    let (bots, rivals) = bots_and_rivals(ranking);
    let (&[bot], [_, _, ..]) = (&bots[..], &rivals[..]) else {
        return None;
    };
    let mut sentences = verdicts(ranking, bot, &rivals);
    let trials = counted(bot.rows.len(), bot.game.info().trial);
    sentences.push(match bot.failed() {
        0 => format!("That is over {trials}."),
        failed => format!("It failed {} of {trials}.", grouped(failed)),
    });
    Some(Finding::new(sentences.remove(0), sentences.join(" ")))
}

/// For a terminal: the ranking with the bots marked, and each one's verdicts.
pub fn text(ranking: &Ranking) -> String {
    let ranked = ranking.best_first();
    let heading = format!("Mean time per {}", ranking.groups[0].game.info().trial);
    let mut table = super::ranking::table(ranking, &ranked, |standing| standing)
        .number(&heading, |own| duration(own.seconds_per_trial()))
        .build();
    let marks = ranked.iter().map(|own| {
        if own.group.spec.is_external() {
            ">"
        } else {
            ""
        }
    });
    let marks = TableColumn {
        heading: String::new(),
        is_text: true,
        cells: marks.map(String::from).collect(),
    };
    table.columns.insert(0, marks);

    let (bots, rivals) = bots_and_rivals(ranking);
    let paragraph = |bot| printable(&verdicts(ranking, bot, &rivals).join(" ")) + "\n\n";
    table.text() + "\n" + &bots.into_iter().map(paragraph).collect::<String>()
}

fn bots_and_rivals<'a>(ranking: &Ranking<'a>) -> (Vec<&'a Group<'a>>, Vec<&'a Group<'a>>) {
    ranking
        .groups
        .iter()
        .partition(|group| group.spec.is_external())
}

fn verdicts(ranking: &Ranking, bot: &Group, rivals: &[&Group]) -> Vec<String> {
    const RELATIONS: [(Verdict, &str); 4] = [
        (Verdict::Better, "is clearly better than"),
        (Verdict::NoClearDifference, "shows no clear difference from"),
        (Verdict::Worse, "is clearly worse than"),
        (Verdict::Untested, "is untested against"),
    ];
    let comparisons = adjust(rivals.iter().map(|rival| ranking.compare(rival, bot)));
    let mut sentences = Vec::new();
    for (verdict, relation) in RELATIONS {
        let rivals = comparisons
            .iter()
            .filter(|against| against.verdict() == verdict);
        let names = listed(rivals.map(|against| against.labels.a.clone()));
        if !names.is_empty() {
            let subject = if sentences.is_empty() {
                bot.label()
            } else {
                "It"
            };
            sentences.push(format!("{subject} {relation} {names}."));
        }
    }
    sentences
}
