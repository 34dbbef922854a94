//! One comparison for a terminal: a sentence, a small table and notes.

use std::fmt;

use super::comparison::{
    A_AND_B, both_ways, difference, interval, measured, outlook, reason_untested, replicate_counts,
    support,
};
use super::numbers::{self, number, or_unknown, p_clause, p_value, signed};
use super::{Table, cautions};
use crate::analysis::{Comparison, Sides, Untested, Verdict};
use crate::domain::{Failure, Unit};
use crate::words::{counted, grouped, printable};

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = Table::of_pairs(["A:", &self.labels.a], &[("B:", self.labels.b.clone())]);
        writeln!(out, "{}", labels.text())?;
        for condition in self.conditions() {
            writeln!(out, "{}", printable(&condition))?;
        }
        writeln!(out, "{}", printable(&self.verdict_sentence()))?;
        write!(out, "{}", Table::of_pairs(["", ""], &self.figures()).text())?;
        for note in self.notes() {
            writeln!(out, "Note: {}", printable(&note))?;
        }
        Ok(())
    }
}

impl Comparison {
    /// What must be known before the verdict is read.
    pub(crate) fn conditions(&self) -> Vec<String> {
        let mut conditions = Vec::new();
        if self.why_untested() == Some(Untested::DifferentCheckers) {
            conditions.push(
                "The checkers differ, so the scores cannot be compared; run both with one checker."
                    .into(),
            );
        }
        for (side, is_disqualified) in
            [("A", self.is_disqualified.a), ("B", self.is_disqualified.b)]
        {
            if is_disqualified {
                conditions.push(format!(
                    "{side} is disqualified for a wrong answer, so all its trials count as failed."
                ));
            }
        }
        if self.limits.a != self.limits.b {
            let Sides { a, b } = self.limits.map(numbers::limits);
            conditions.push(format!("The limits differ. A has {a}; B has {b}."));
        }
        if self.unfinished != Sides::default() {
            conditions.push(format!(
                "{} of A and {} of B are unfinished, since they failed or were cut off.",
                counted(self.unfinished.a, self.game.trial),
                grouped(self.unfinished.b)
            ));
        }
        conditions
    }

    /// What else a reader should know besides the figures.
    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.is_self_reported {
            notes.push(
                "Self-reported games follow no seed of the harness, so the rows are unpaired."
                    .into(),
            );
        }
        if self.is_paired && self.unmatched != Sides::default() {
            let of_a = counted(self.unmatched.a, self.unit);
            let of_b = grouped(self.unmatched.b);
            notes.push(format!(
                "{of_a} of A and {of_b} of B have no partner and are left out."
            ));
        }
        notes.extend(cautions::of_caveats(&self.caveats));
        if self.is_sequential {
            notes.push(
                "A race chose the number of trials, so the interval and the p-value are \
                 widened to allow for that."
                    .into(),
            );
        }
        if let (Some(check), Verdict::Worse, false) =
            (self.margin, self.verdict(), self.is_loss_beyond_margin())
        {
            notes.push(format!(
                "Whether the loss is beyond the margin of {} is not shown.",
                check.margin
            ));
        }
        if self.is_relative && self.n.a == 1 {
            notes.push(
                "A test needs several instances, whatever the number of seeds. To test on one \
                 alone, name it in the command and leave `instances` out."
                    .into(),
            );
        }
        if self.measure.unit == Unit::Seconds {
            notes.extend(self.advice_on_times().map(String::from));
        }
        notes
    }

    fn advice_on_times(&self) -> Option<&'static str> {
        const DRIFT: &str = "A and B were not timed in turns, and a machine's speed drifts. The \
            interval allows for that, so one run on each side cannot settle a small difference. \
            To settle it, put both in one experiment and run that with --fresh.";
        const BATCHES: &str = "Games that are played as a batch share one measurement of time. To \
            settle a small difference, raise `runs`, or set a limit on `seconds`, under which each \
            game is timed alone.";
        if self.time_noise.has_drift {
            return Some(DRIFT);
        }
        let is_open = self.verdict() == Verdict::NoClearDifference;
        (self.time_noise.has_batches && is_open).then_some(BATCHES)
    }

    /// A mean or a difference, with its unit.
    fn amount(&self, text: String) -> String {
        let is_time = self.measure.unit == Unit::Seconds && !self.is_relative;
        text + if is_time && self.difference.is_some() {
            " s"
        } else {
            ""
        }
    }

    fn verdict_sentence(&self) -> String {
        let (measure, unit) = (measured(self), self.unit);
        let verdict = match self.verdict() {
            _ if self.difference.is_none() => {
                return format!("Nothing to compare: {}.", reason_untested(self));
            }
            _ if self.is_identical && self.is_objective => {
                return format!("A and B are identical: they did the very same in each {unit}.");
            }
            Verdict::Untested => {
                return format!(
                    "The {measure} is untested, since {}.",
                    reason_untested(self)
                );
            }
            Verdict::Better => format!("B is better than A in {measure}"),
            Verdict::Worse => format!("B is worse than A in {measure}"),
            Verdict::Higher => format!("B is higher than A in {measure}"),
            Verdict::Lower => format!("B is lower than A in {measure}"),
            Verdict::Equivalent => {
                let margin = or_unknown(self.margin, |check| check.margin.to_string());
                format!("B is equivalent to A in {measure}, within {margin}")
            }
            Verdict::NoClearDifference => format!("There is no clear difference in {measure}"),
        };
        format!(
            "{verdict}: on average, B − A is {}{}.{}{}",
            self.amount(difference(self)),
            support(self),
            both_ways(self, A_AND_B),
            outlook(self)
        )
    }

    /// Each with its heading.
    fn figures(&self) -> Vec<(String, String)> {
        let means = or_unknown(self.means, |means| {
            let Sides { a, b } = means.map(|mean| self.amount(number(mean)));
            format!("{a} and {b}")
        });
        let record = or_unknown(self.record, |own| {
            format!("{}, {}, {}", own.wins, own.ties, own.losses)
        });
        let by_means = if self.has_replicates() {
            ", by the replicates' means"
        } else {
            ""
        };
        let mut figures = vec![
            self.test_figure(),
            ("means of A and B".into(), means),
            ("difference, B − A".into(), self.amount(difference(self))),
            ("95% interval".into(), interval(self)),
            ("p-value".into(), or_unknown(self.p_value(), p_value)),
            ("B's wins, ties, losses".into(), record + by_means),
        ];
        if let Some(change) = self.typical_change {
            figures.push((
                "on the median instance".into(),
                signed(100.0 * change) + "%",
            ));
        }
        let success = self.game.success;
        let basis = match self.only_succeeded == Sides::default() {
            true => String::new(),
            false => format!(", where both {success}"),
        };
        figures.push((
            "nodes, B / A".into(),
            or_unknown(self.nodes, |ratio| numbers::ratio(ratio) + &basis),
        ));
        figures.push((
            "B's speed".into(),
            or_unknown(self.time, |ratio| numbers::speed_in_full(ratio) + &basis),
        ));
        if let Some(p) = self.success_p_value.filter(|_| !basis.is_empty()) {
            let Sides { a, b } = self.only_succeeded;
            let counts = format!("{a}, {b} (exact McNemar test, {})", p_clause(p));
            figures.push((format!("{success} by only A, only B"), counts));
        }
        figures
    }

    fn test_figure(&self) -> (String, String) {
        let cases = counted(self.n.b, self.unit);
        if self.has_replicates() {
            return (
                "Welch's test".into(),
                format!("{}, on {cases} each", replicate_counts(self)),
            );
        }
        if !self.is_paired {
            let sizes = format!("{} and {cases}, which cannot be paired", grouped(self.n.a));
            return ("Welch's test".into(), sizes);
        }
        let leaves_some_out =
            self.measure.failure == Failure::LeftOut && self.only_succeeded != Sides::default();
        let which = match leaves_some_out {
            true => format!(" that both {}", self.game.success),
            false => String::new(),
        };
        ("paired t-test".into(), cases + &which)
    }
}
