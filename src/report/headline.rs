//! The finding that says which variant is best, for any game.

use super::comparison::{both_ways, difference, likeness, outlook, reason_untested, support};
use super::findings::listed;
use super::numbers::{self, count, duration, range};
use super::page::Finding;
use super::ranking::{number_name, show};
use crate::analysis::{Comparison, Contest, Group, Ranking, Sides, Standing, Verdict};
use crate::stats::Ratio;
use crate::words::{counted, grouped, joined};

/// The variants that one clause names. More are counted.
const MOST_NAMED: usize = 3;

/// A contest, and the words for it.
pub struct Headline<'a> {
    pub ranking: &'a Ranking<'a>,
    pub contest: &'a Contest<'a>,
    /// What the contest is about.
    pub subject: &'a str,
    /// What one of its entrants is called, such as `variant`.
    pub noun: &'static str,
    pub name: fn(&Group) -> String,
}

/// A rival, and its comparison with the leader.
type Rival<'a> = (&'a Standing<'a>, &'a Comparison);

impl<'a> Headline<'a> {
    pub fn finding(&self) -> Finding {
        let subject = self.subject;
        if !self
            .contest
            .ranked()
            .iter()
            .any(|own| own.group.has_success())
        {
            let info = self.contest.leader.group.game.info();
            let is_any_disqualified = self.ranking.groups.iter().any(|own| own.is_disqualified);
            let by_whom = if is_any_disqualified {
                " by a variant that is not disqualified"
            } else {
                ""
            };
            let headline = format!(
                "{subject}: no ranking, since no {} was {}{by_whom}.",
                info.trial, info.success
            );
            return Finding::new(
                headline,
                "The full report gives the reasons under Failures.",
            );
        }
        let runner_up = self.rivals().find(|(_, against)| !against.is_identical);
        let details = self.record() + &runner_up.map(|rival| self.test(rival)).unwrap_or_default();
        Finding::new(
            format!("{subject}: {}.", self.answer()),
            self.reason(runner_up),
        )
        .with_details(details)
    }

    fn rivals(&self) -> impl Iterator<Item = Rival<'a>> + use<'a> {
        self.contest
            .rivals
            .iter()
            .copied()
            .zip(&self.contest.comparisons)
    }

    fn with_verdict(&self, verdict: Verdict) -> Vec<Rival<'a>> {
        self.rivals()
            .filter(|(_, against)| against.verdict() == verdict)
            .collect()
    }

    fn leader(&self) -> String {
        (self.name)(self.contest.leader.group)
    }

    fn names(&self, rivals: &[Rival]) -> Vec<String> {
        rivals
            .iter()
            .map(|(rival, _)| (self.name)(rival.group))
            .collect()
    }

    fn answer(&self) -> String {
        let leader = self.leader();
        if self.contest.rivals.is_empty() {
            return format!("{leader} is the only {}", self.noun);
        }
        if self.contest.is_decided() {
            return format!("{leader} is best");
        }
        let mut close = self.with_verdict(Verdict::NoClearDifference);
        let behind_others = self.take_outdone(&mut close);
        let untested = self.with_verdict(Verdict::Untested);
        let mut clauses = Vec::new();
        if !close.is_empty() {
            clauses.push(self.close_clause(&close));
        }
        if let Some((_, first)) = untested.first() {
            let (names, reason) = (listed(self.names(&untested)), reason_untested(first));
            clauses.push(format!(
                "{leader} leads, but is untested against {names}, since {reason}"
            ));
        }
        if clauses.is_empty() {
            clauses.push(format!("{leader} leads"));
        }
        let behind = self.names(&self.with_verdict(Verdict::Better));
        match &behind[..] {
            [] => {}
            [only] => clauses.push(format!("{only} is clearly worse than {leader}")),
            _ if behind.len() <= MOST_NAMED => clauses.push(format!(
                "{} are clearly worse than {leader}",
                joined(behind, "and")
            )),
            _ => clauses.push(format!(
                "{} others are clearly worse than {leader}",
                grouped(behind.len())
            )),
        }
        clauses.extend(behind_others);
        clauses.join("; ")
    }

    /// Takes out the close rivals that are clearly worse than some other variant, as they can be
    /// where the leader's scores vary much. Returns a clause for each.
    fn take_outdone(&self, close: &mut Vec<Rival<'a>>) -> Vec<String> {
        if close.is_empty() || self.contest.rivals.len() < 2 {
            return Vec::new();
        }
        let pairs = self.ranking.all_pairs(&self.contest.ranked());
        let name = |label: &str| self.ranking.find(label).map(|own| (self.name)(own.group));
        let mut clauses = Vec::new();
        close.retain(|(rival, _)| {
            let beats_it = |pair: &&Comparison| {
                pair.labels.a == rival.group.label() && pair.verdict() == Verdict::Better
            };
            let betters = listed(
                pairs
                    .iter()
                    .filter(beats_it)
                    .filter_map(|pair| name(&pair.labels.b)),
            );
            if !betters.is_empty() {
                clauses.push(format!(
                    "{} is clearly worse than {betters}",
                    (self.name)(rival.group)
                ));
            }
            betters.is_empty()
        });
        clauses.truncate(MOST_NAMED);
        clauses
    }

    /// About the leader and the rivals that it is not clearly ahead of.
    fn close_clause(&self, close: &[Rival]) -> String {
        let (noun, entrants) = (self.noun, 1 + self.contest.rivals.len());
        let comparisons = || close.iter().map(|(_, against)| *against);
        let is_everyone = close.len() + 1 == entrants;
        let is_named = close.len() < MOST_NAMED;
        let all = if is_named {
            joined([self.leader()].into_iter().chain(self.names(close)), "and")
        } else if is_everyone {
            format!("these {entrants} {noun}s")
        } else {
            format!("the best {} of these {entrants} {noun}s", close.len() + 1)
        };
        let relation = match comparisons().all(|against| against.is_identical) {
            true => Some("identical".into()),
            false => likeness(comparisons()).filter(|_| is_named),
        };
        match relation {
            Some(relation) if is_everyone => format!("{all} are {relation}"),
            Some(relation) => format!("{all} lead, and are {relation}"),
            None if comparisons().any(Comparison::has_replicates) => {
                format!("it takes more replicates to separate {all}")
            }
            None => {
                let fewest = comparisons().map(|against| against.n.b).min().unwrap_or(0);
                format!("{} cannot separate {all}", counted(fewest, close[0].1.unit))
            }
        }
    }

    /// The leader's number, against the runner-up's.
    fn reason(&self, runner_up: Option<Rival>) -> String {
        let leader = self.contest.leader;
        let value =
            |own: &Standing| numbers::or_unknown(own.value, |value| show(self.ranking, value));
        let mut text = format!(
            "The {} of {} is {}",
            number_name(self.ranking),
            self.leader(),
            value(leader)
        );
        let Some((rival, against)) = runner_up else {
            return text + "." + &self.failures(leader);
        };
        let names = Sides {
            a: (self.name)(rival.group),
            b: self.leader(),
        };
        text += &format!(
            ", against {} for {}{}.",
            value(rival),
            names.a,
            advantage(rival, leader, against)
        );
        let time = against
            .total_time
            .map(|time| per_move(time, rival.group, leader.group))
            .filter(|&(time, _)| numbers::is_speed_known(time) && self.ranking.par().is_none());
        if let (Some((time, basis)), true) = (time, against.unfinished == Sides::default()) {
            text += &format!(" It is {}{basis}.", numbers::speed(time));
        }
        text += &self.failures(leader);
        text += &self.failures(rival);
        text += &both_ways(
            against,
            Sides {
                a: &names.a,
                b: &names.b,
            },
        );
        if against.limits.a != against.limits.b {
            let limits = against.limits.map(numbers::limits);
            text += &format!(
                " Their limits differ: {} has {}, and {} has {}.",
                names.b, limits.b, names.a, limits.a
            );
        }
        text
    }

    fn failures(&self, standing: &Standing) -> String {
        let group = standing.group;
        let trials = counted(group.rows.len(), group.game.info().trial);
        match group.failed() {
            _ if group.is_disqualified => format!(" {} is disqualified.", (self.name)(group)),
            _ if self.ranking.par().is_some() => format!(
                " {} solved {} of {trials}.",
                (self.name)(group),
                grouped(group.solved())
            ),
            0 => String::new(),
            failed => format!(
                " {} failed {} of {trials}.",
                (self.name)(group),
                grouped(failed)
            ),
        }
    }

    fn record(&self) -> String {
        let Standing {
            group,
            interval,
            cost,
            ..
        } = self.contest.leader;
        let (trial, trials) = (group.game.info().trial, group.rows.len());
        let mut text = format!("That is over {}", group.trials_in_words());
        if interval.is_some() {
            text += &format!(
                " (95% interval {})",
                range(*interval, |end| show(self.ranking, end))
            );
        }
        // An imported table may have no times.
        if cost.seconds == 0.0 {
            return text + ".";
        }
        text += &format!(", at a cost of {}", duration(cost.seconds / trials as f64));
        if let Some(nodes) = cost.expanded {
            text += &format!(" and {} nodes", count((nodes / trials as u64) as f64));
        }
        text + &format!(" per {trial}.")
    }

    fn test(&self, (rival, against): Rival) -> String {
        if against.p_value().is_none() {
            return String::new();
        }
        let speed = against.total_time.map(numbers::speed_in_full);
        format!(
            " Against {}, the mean difference per {} is {}{}.{}{}",
            (self.name)(rival.group),
            against.unit,
            difference(against),
            support(against),
            outlook(against),
            speed
                .map(|speed| format!(" Its speed per {}: {speed}.", against.game.trial))
                .unwrap_or_default()
        )
    }
}

/// A better player's games last longer, which is no slowness. So where trials have moves, this turns
/// a ratio of total times into one by the move. With it come the words that say so.
fn per_move(time: Ratio, rival: &Group, leader: &Group) -> (Ratio, &'static str) {
    let measures = leader.game.info().measures;
    let mean_moves = |group: &Group| {
        let moves = measures.iter().find(|measure| measure.name == "moves")?;
        group
            .scorer(moves)
            .mean(&group.rows)
            .filter(|&mean| mean > 0.0)
    };
    let Some((of_rival, of_leader)) = mean_moves(rival).zip(mean_moves(leader)) else {
        return (time, "");
    };
    let per_move = |ratio: f64| ratio * of_rival / of_leader;
    let time = Ratio {
        value: per_move(time.value),
        interval: time.interval.map(|ends| ends.map(per_move)),
    };
    (time, " per move")
}

/// `: 12% more` or `: 3.4 times as much`, where the leader's lead can be put as a ratio.
fn advantage(rival: &Standing, leader: &Standing, against: &Comparison) -> String {
    let is_fair = against.contrary().is_none() && against.only_succeeded == Sides::default();
    let (change, basis) = match (against.typical_change, rival.value, leader.value) {
        (Some(change), ..) if is_fair && change * against.measure.sign() > 0.0 => {
            (change, " on a typical instance")
        }
        (_, Some(a), Some(b)) if !against.is_relative && a > 0.0 && b > 0.0 && a != b => {
            (b / a - 1.0, "")
        }
        _ => return String::new(),
    };
    let amount = match change {
        1.0.. => format!("{} times as much", numbers::two_digits(1.0 + change)),
        0.0.. => format!("{}% more", numbers::two_digits(100.0 * change)),
        ..-0.9 if change > -1.0 => {
            format!("1/{} as much", numbers::two_digits((1.0 + change).recip()))
        }
        _ => format!("{}% less", numbers::two_digits(-100.0 * change)),
    };
    format!(": {amount}{basis}")
}
