//! Where a user's own bot stands among the built-in players.

use super::Table;
use super::comparison::{difference, interval};
use super::findings::listed;
use super::numbers::{UNKNOWN, duration, number, or_unknown, range};
use super::page::Finding;
use crate::analysis::{Comparison, Cost, Group, Verdict, adjust};
use crate::domain::Failure;
use crate::stats::Summary;
use crate::words::{counted, grouped, printable};

struct Place<'a> {
    group: &'a Group<'a>,
    score: Option<Summary>,
    /// The bot is B. `None` for the bot itself.
    against: Option<Comparison>,
}

/// Only for an experiment with a single bot, since the other findings then seldom name it.
pub fn finding(groups: &[Group]) -> Option<Finding> {
    let (bots, rivals) = bots_and_rivals(groups);
    let (&[bot], [_, _, ..]) = (&bots[..], &rivals[..]) else {
        return None;
    };
    let mut sentences = verdict(bot.label(), &against(bot, &rivals));
    let trials = counted(bot.rows.len(), bot.game.info().trial);
    sentences.push(match bot.failed() {
        0 => format!("That is over {trials}."),
        failed => format!("It failed {} of {trials}.", grouped(failed)),
    });
    Some(Finding::new(sentences.remove(0), sentences.join(" ")))
}

/// For a terminal: for each bot, a table with the best first, and a verdict.
pub fn text(groups: &[Group]) -> String {
    let (bots, rivals) = bots_and_rivals(groups);
    bots.iter().map(|bot| describe(bot, &rivals)).collect()
}

fn bots_and_rivals<'a>(groups: &'a [Group<'a>]) -> (Vec<&'a Group<'a>>, Vec<&'a Group<'a>>) {
    groups.iter().partition(|group| group.spec.is_external())
}

fn against(bot: &Group, rivals: &[&Group]) -> Vec<Comparison> {
    adjust(rivals.iter().map(|rival| Comparison::of_scores(rival, bot)))
}

fn describe(bot: &Group, rivals: &[&Group]) -> String {
    let comparisons = against(bot, rivals);
    let verdict = verdict(bot.label(), &comparisons).join(" ");
    let mut places = vec![Place::new(bot, None)];
    places.extend(
        rivals
            .iter()
            .zip(comparisons)
            .map(|(rival, against)| Place::new(rival, Some(against))),
    );
    places.sort_by(|a, b| {
        let by_score = a.shortfall().total_cmp(&b.shortfall());
        a.unsolved().cmp(&b.unsolved()).then(by_score)
    });
    format!(
        "{}\n{}\n\n",
        table(bot, &places).text(),
        printable(&verdict)
    )
}

impl<'a> Place<'a> {
    fn new(group: &'a Group<'a>, against: Option<Comparison>) -> Self {
        let scores = group.rows.iter().filter_map(|row| group.game.score(row));
        Self {
            group,
            score: Summary::of(scores),
            against,
        }
    }

    /// The failures that its score does not show.
    fn unsolved(&self) -> usize {
        match self.group.game.info().failure {
            Failure::KeepsScore => 0,
            Failure::IsUnsolved | Failure::HasNoScore => self.group.failed(),
        }
    }

    /// How far it is behind the bot.
    fn shortfall(&self) -> f64 {
        let lead = self
            .against
            .as_ref()
            .and_then(Comparison::mean_difference)
            .unwrap_or(0.0);
        self.group.objective.sign() * lead
    }

    fn compared(&self, show: fn(&Comparison) -> String) -> String {
        self.against.as_ref().map_or_else(|| UNKNOWN.into(), show)
    }
}

fn table(bot: &Group, places: &[Place]) -> Table {
    let objective = &bot.objective.name;
    let mut table = Table::of(places)
        .text("", |place| if place.against.is_none() { ">" } else { "" })
        .text("Player", |place| place.group.label())
        .number("Failed", |place| grouped(place.group.failed()));
    table = if bot.game.info().failure == Failure::KeepsScore {
        table
            .number(&format!("Mean {objective}"), |place| {
                or_unknown(place.score, |score| number(score.mean))
            })
            .number("95% interval", |place| {
                range(place.score.and_then(|score| score.interval()), number)
            })
    } else {
        // Means over different inputs cannot be compared.
        table
            .number(&format!("Bot's mean {objective} − its"), |place| {
                place.compared(difference)
            })
            .number("95% interval", |place| place.compared(interval))
    };
    let heading = format!("Mean time per {}", bot.game.info().trial);
    let time = |place: &Place| {
        let rows = &place.group.rows;
        duration(Cost::of(rows).seconds / rows.len() as f64)
    };
    table.number(&heading, time).build()
}

fn verdict(bot: &str, comparisons: &[Comparison]) -> Vec<String> {
    const RELATIONS: [(Verdict, &str); 4] = [
        (Verdict::Better, "is clearly better than"),
        (Verdict::NoClearDifference, "shows no clear difference from"),
        (Verdict::Worse, "is clearly worse than"),
        (Verdict::Untested, "is untested against"),
    ];
    let mut sentences = Vec::new();
    for (verdict, relation) in RELATIONS {
        let rivals = comparisons
            .iter()
            .filter(|against| against.verdict() == verdict);
        let names = listed(rivals.map(|against| against.labels.a.clone()));
        if !names.is_empty() {
            let subject = if sentences.is_empty() { bot } else { "It" };
            sentences.push(format!("{subject} {relation} {names}."));
        }
    }
    sentences
}
