//! One comparison for a terminal: a sentence, a small table and notes.

use std::fmt;

use super::comparison::{A_AND_B, difference, interval, outlook, support, winner};
use super::numbers::{self, number, or_unknown, p_clause, p_value};
use super::{Table, cautions};
use crate::analysis::{Comparison, Sides, Verdict};
use crate::domain::Failure;
use crate::stats::ALPHA;
use crate::words::{counted, grouped, printable};

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = Table::of_pairs(["A:", &self.labels.a], &[("B:", self.labels.b.clone())]);
        writeln!(out, "{}", labels.text())?;
        if self.unfinished != Sides::default() {
            writeln!(out, "{}", self.unfinished_sentence())?;
        }
        writeln!(
            out,
            "{}{}",
            self.success_sentence(),
            self.verdict_sentence()
        )?;
        write!(out, "{}", Table::of_pairs(["", ""], &self.figures()).text())?;
        for note in self.notes() {
            writeln!(out, "Note: {}", printable(&note))?;
        }
        Ok(())
    }
}

impl Comparison {
    /// What a reader should know besides the figures.
    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.limits.a != self.limits.b {
            let Sides { a, b } = self.limits.map(numbers::limits);
            notes.push(format!("The limits differ. A has {a}; B has {b}."));
        }
        if self.is_self_reported {
            notes.push(
                "Self-reported games follow no seed of the harness, so the rows are unpaired."
                    .into(),
            );
        }
        if self.is_paired && self.unmatched != Sides::default() {
            let of_a = counted(self.unmatched.a, self.unit());
            let of_b = grouped(self.unmatched.b);
            notes.push(format!(
                "{of_a} of A and {of_b} of B have no partner and are left out."
            ));
        }
        notes.extend(cautions::of_doubts(&self.doubts));
        if self.is_sequential {
            notes.push(
                "A race chose the number of trials, so the interval and the p-value are \
                widened to allow for that."
                    .into(),
            );
        }
        if let (Some(margin), Verdict::Worse, false) = (
            self.margin,
            self.verdict_by_measure(),
            self.is_loss_beyond_margin(),
        ) {
            notes.push(format!(
                "Whether the loss is beyond the margin of {margin} is not shown."
            ));
        }
        if self.has_instances && self.n.a == 1 {
            notes.push(
                "A test needs several instances, whatever the number of seeds. To test on one \
                 alone, name it in the command and leave `instances` out."
                    .into(),
            );
        }
        if self.is_time {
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

    pub(crate) fn unfinished_sentence(&self) -> String {
        format!(
            "{} of A and {} of B are unfinished, since they failed or were cut off.",
            counted(self.unfinished.a, self.game.trial),
            grouped(self.unfinished.b)
        )
    }

    fn is_about_solving(&self) -> bool {
        self.game.failure == Failure::IsUnsolved
    }

    fn symbol(&self) -> &'static str {
        if self.is_time { " s" } else { "" }
    }

    fn difference_with_unit(&self) -> String {
        let has_symbol = self.difference.is_some() && !self.is_log;
        difference(self) + if has_symbol { self.symbol() } else { "" }
    }

    fn success_sentence(&self) -> String {
        let amount = match self.success_verdict() {
            Verdict::Better => "more",
            Verdict::Worse => "fewer",
            _ => return String::new(),
        };
        let verb = if self.is_about_solving() {
            "solves"
        } else {
            "finishes"
        };
        let consequence = match self.verdict_by_solving() {
            Some(Verdict::Better) => ", so it is better, whatever its lengths",
            Some(_) => ", so it is worse, whatever its lengths",
            None => "",
        };
        format!(
            "B {verb} clearly {amount} {}s than A{consequence}. ",
            self.unit()
        )
    }

    fn verdict_sentence(&self) -> String {
        let (measure, trial) = (&self.measured, self.unit());
        if self.difference.is_none() {
            return format!("Nothing to compare: no {trial} has a {measure} from both.");
        }
        if self.hangs_on_suspects {
            return format!(
                "The {measure} is untested: a score of 0 may mean a wrong answer; set \
                 `failed_score`."
            );
        }
        if self.hangs_on_unfinished() {
            let trial = self.game.trial;
            return format!("The {measure} is untested: the unfinished {trial}s would decide it.");
        }
        let verdict = match self.verdict_by_measure() {
            _ if self.verdict_by_solving().is_some() => format!("The {measure} where both solved"),
            _ if self.is_identical && self.is_score => {
                return format!("A and B are identical: they did the very same in each {trial}.");
            }
            Verdict::Better => format!("B is better than A in {measure}"),
            Verdict::Worse => format!("B is worse than A in {measure}"),
            Verdict::Higher => format!("B is higher than A in {measure}"),
            Verdict::Lower => format!("B is lower than A in {measure}"),
            Verdict::Equivalent => {
                let margin = or_unknown(self.margin, |margin| margin.to_string());
                format!("B is equivalent to A in {measure}, within {margin}")
            }
            Verdict::NoClearDifference => format!("There is no clear difference in {measure}"),
            Verdict::Untested => format!("One {trial} is too few for a test"),
        };
        let difference = self.difference_with_unit();
        format!(
            "{verdict}: on average, B − A is {difference}{}.{}",
            support(self),
            outlook(self)
        )
    }

    /// Each with its heading.
    fn figures(&self) -> Vec<(&'static str, String)> {
        let means = or_unknown(self.means, |means| {
            let Sides { a, b } = means.map(|mean| number(mean) + self.symbol());
            format!("{a} and {b}")
        });
        let record = or_unknown(self.record, |record| {
            format!("{}, {}, {}", record.wins, record.ties, record.losses)
        });
        let mut figures = vec![
            self.test_figure(),
            (
                if self.is_log {
                    "geometric means of A and B"
                } else {
                    "means of A and B"
                },
                means,
            ),
            ("difference, B − A", self.difference_with_unit()),
            ("95% interval", interval(self)),
            ("p-value", or_unknown(self.p_value, p_value)),
            ("B's wins, ties, losses", record),
            ("nodes, B / A", or_unknown(self.nodes, numbers::ratio)),
            ("B's speed", or_unknown(self.time, numbers::speed_in_full)),
        ];
        figures.extend(self.success_figure());
        figures
    }

    fn test_figure(&self) -> (&'static str, String) {
        let trials = counted(self.n.b, self.unit());
        if !self.is_paired {
            let sizes = format!("{} and {trials}, which cannot be paired", grouped(self.n.a));
            return ("Welch's test", sizes);
        }
        let which = if self.is_about_solving() {
            " that both solved"
        } else if self.is_log {
            ", on the logarithm of B / A"
        } else {
            ""
        };
        ("paired t-test", trials + which)
    }

    fn success_figure(&self) -> Option<(&'static str, String)> {
        let p = p_clause(self.success_p_value?);
        let Sides { a, b } = self.only_succeeded;
        let heading = if self.is_about_solving() {
            "solved by only A, only B"
        } else if a + b > 0 {
            "finished by only A, only B"
        } else {
            return None;
        };
        let mut verdict = winner(self.success_verdict(), A_AND_B);
        if (self.success_level()..ALPHA).contains(&self.success_p_value?) {
            verdict += &format!(
                ", since as a second test it takes p < {}",
                self.success_level()
            );
        }
        Some((
            heading,
            format!("{a}, {b} (exact McNemar test, {p}: {verdict})"),
        ))
    }
}
