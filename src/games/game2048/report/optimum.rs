//! On a small board, how near each variant comes to perfect play.

use crate::analysis::{Ranking, Standing};
use crate::domain::{Failure, Measure};

use crate::games::game2048::record::{Game2048Row, REGRET};
use crate::report::numbers::{number, or_unknown, range};
use crate::report::page::Finding;
use crate::report::{Chapter, Table};
use crate::stats::{Interval, Pooled, Summary};

/// A variant's mean score as a share of the optimum, found in one of two ways.
struct Share {
    value: f64,
    interval: Option<Interval>,
}

struct Nearness<'a> {
    standing: &'a Standing<'a>,
    /// `None` if a game has none, as after the machine's trouble.
    mean_regret: Option<f64>,
    by_score: Option<Share>,
    by_regret: Option<Share>,
}

impl<'a> Nearness<'a> {
    fn of(standing: &'a Standing<'a>, optimum: f64) -> Self {
        let group = standing.group;
        let has_all = group.rows.iter().all(|row| row.regret().is_some());
        let of_every_game = Measure {
            failure: Failure::Reached,
            ..REGRET
        };
        let Pooled { values, noise } = group.cases.means(group.scorer(&of_every_game));
        let regret = Summary::of(values.into_iter().flatten()).filter(|_| has_all);
        let by_regret = |regret: Summary| Share {
            value: 1.0 - regret.mean / optimum,
            interval: regret.interval_with(noise).map(|ends| Interval {
                low: 1.0 - ends.high / optimum,
                high: (1.0 - ends.low / optimum).min(1.0),
            }),
        };
        let by_score = |score: f64| Share {
            value: score / optimum,
            interval: standing.interval.map(|ends| ends.map(|end| end / optimum)),
        };
        Self {
            standing,
            mean_regret: regret.map(|regret| regret.mean),
            by_score: standing.value.map(by_score),
            by_regret: regret.map(by_regret),
        }
    }

    /// The one with the narrower interval.
    fn share(&self) -> Option<&Share> {
        let width = |share: &&Share| share.interval.map_or(f64::MAX, |ends| ends.high - ends.low);
        let both = self.by_regret.iter().chain(&self.by_score);
        both.min_by(|a, b| width(a).total_cmp(&width(b)))
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn with_interval(share: Option<&Share>) -> String {
    or_unknown(share, |share| {
        format!(
            "{} ({})",
            percent(share.value),
            range(share.interval, percent)
        )
    })
}

pub fn add(chapter: &mut Chapter, ranking: &Ranking, optimum: f64) {
    const NOTE: &str = "A game's regret is the expected score that its moves gave away. The optimum \
        less the mean regret estimates the mean score, far more closely for a good player, and less \
        closely for a poor one. The brackets are 95% intervals.";
    let ranked = ranking.best_first().into_iter();
    let all: Vec<Nearness> = ranked
        .map(|standing| Nearness::of(standing, optimum))
        .collect();
    let table = Table::of(&all)
        .text("Variant", |own| own.standing.group.label())
        .number("Mean regret", |own| or_unknown(own.mean_regret, number))
        .number("Share, by regret", |own| {
            with_interval(own.by_regret.as_ref())
        })
        .number("Share, by score", |own| {
            with_interval(own.by_score.as_ref())
        });
    chapter.body.main_table(
        "game2048-optimum",
        "The share of the optimum",
        NOTE,
        table.build(),
    );
    let shares = Table::of(&all).number("Of the optimum", |own| {
        or_unknown(own.share(), |share| percent(share.value))
    });
    chapter
        .terminal_table
        .columns
        .splice(3..3, shares.build().columns);

    let is_imperfect = |own: &&Nearness| own.mean_regret != Some(0.0);
    let own = all.iter().find(|own| own.standing.is_own);
    let subject = own.or(all.iter().find(is_imperfect)).unwrap_or(&all[0]);
    let label = subject.standing.group.label();
    let finding = Finding::new(
        format!("Perfect play scores {} on average.", number(optimum)),
        format!(
            "{label} reaches {} of that.",
            with_interval(subject.share())
        ),
    );
    chapter.terminal_findings.push(finding.text());
    chapter.findings.insert(0, finding);
}
