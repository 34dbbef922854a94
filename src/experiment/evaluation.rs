//! What `harness eval` needs of a game, and the checks that any game's bots get.

use super::draft::Draft;
use super::{Configurable, Plan, Variant};
use crate::external::Observed;
use crate::search::ActionOrder;
use crate::{Cancel, Direction, Result, Stop};

use crate::domain::{Attempt, Outcome, Registry};

pub const NO_ORDER: &str = "Its answers are numbers, and do not show what each means. Say so with \
    `--set actions=URDL`, for 0 up, 1 right, 2 down and 3 left, or with its own order.";

/// A game in which `harness eval` can place a bot.
pub trait Evaluable: Configurable {
    const EVALUATION: Evaluation;

    /// Tries an outside program on a few inputs, like the experiment's `first`.
    fn examine(bot: &Variant<Self>, first: &Self::Input, cancel: &Cancel) -> Examination;
}

/// The same without the types of the game.
pub trait Examiner {
    fn evaluation(&self) -> Evaluation;
    /// Calls `announce` with the bot's label, once the draft has been read.
    fn examine(
        &self,
        draft: &Draft,
        cancel: &Cancel,
        announce: &dyn Fn(&str),
    ) -> Result<Examination>;
}

impl<G: Evaluable> Examiner for Registry<G> {
    fn evaluation(&self) -> Evaluation {
        G::EVALUATION
    }

    fn examine(
        &self,
        draft: &Draft,
        cancel: &Cancel,
        announce: &dyn Fn(&str),
    ) -> Result<Examination> {
        let experiment = draft.read::<Plan<G>>(&[self])?;
        let Plan {
            variants, inputs, ..
        } = &*experiment.plans[0];
        let bot = &variants[0];
        announce(&bot.spec.label);
        Ok(G::examine(bot, &inputs[0], cancel))
    }
}

#[derive(Clone, Copy)]
pub struct Evaluation {
    /// The game's keys, as YAML, for some number of trials and any seed but the usual one.
    pub settings: fn(runs: u64, seed: Option<u64>) -> String,
    /// The section's `limits` as a line of YAML, or nothing.
    pub limits: &'static str,
    /// The items of `solvers` that a bot is placed among, as YAML.
    pub rivals: &'static str,
    /// Those among them that take about a millisecond a trial, or less.
    pub quick_rivals: &'static str,
    /// Those for a board of another `size`, if the game has that key.
    pub sized_rivals: &'static str,
}

#[derive(Debug, Default)]
pub struct Examination {
    /// What its digits must mean, if that was not given.
    pub actions: Option<ActionOrder>,
    pub warnings: Vec<String>,
    /// Why it is no use to play on.
    pub fault: Option<String>,
}

/// What a bot answered to an input whose right answers are known.
pub struct Probe<'a> {
    pub answer: String,
    pub accepts: Box<Accepts<'a>>,
}

type Accepts<'a> = dyn Fn(&[Direction]) -> bool + 'a;

/// What some answers show.
#[derive(Debug, PartialEq)]
pub enum Diagnosis {
    Fine,
    /// They are digits without an order, and only this one makes them right.
    Needs(ActionOrder),
    /// They would be right if they were read otherwise, or cannot be read. The text says how.
    Misread(String),
    /// Some are wrong. `first` is a probe's index.
    Wrong {
        count: usize,
        first: usize,
    },
}

impl Diagnosis {
    pub fn of(probes: &[Probe], actions: Option<ActionOrder>) -> Self {
        let read = |probe: &Probe, order| ActionOrder::directions(order, &probe.answer).ok();
        let is_right =
            |probe: &Probe, order| read(probe, order).is_some_and(|moves| (probe.accepts)(&moves));
        let mut wrong = (0..probes.len()).filter(|&index| !is_right(&probes[index], actions));
        let Some(first) = wrong.next() else {
            return Self::Fine;
        };
        let count = 1 + wrong.count();

        let any_order = Some(ActionOrder(Direction::ALL));
        let has_digits = probes
            .iter()
            .any(|probe| read(probe, None).is_none() && read(probe, any_order).is_some());
        let is_right_turned = |probe: &Probe, turn: ActionOrder| {
            let turned = read(probe, None).map(|moves| {
                moves
                    .iter()
                    .map(|&each| turn.0[each as usize])
                    .collect::<Vec<_>>()
            });
            turned.is_some_and(|moves| (probe.accepts)(&moves))
        };
        let fits = |&order: &ActionOrder| {
            probes.iter().all(|probe| {
                if has_digits {
                    is_right(probe, Some(order))
                } else {
                    is_right_turned(probe, order)
                }
            })
        };
        match (
            &ActionOrder::all().filter(fits).collect::<Vec<_>>()[..],
            has_digits,
            actions,
        ) {
            (&[order], true, None) => Self::Needs(order),
            (_, true, None) => Self::Misread(NO_ORDER.into()),
            (&[order], true, Some(given)) => Self::Misread(format!(
                "Its action order is likely wrong: as {given}, {count} of {} test answers are \
                 illegal or wrong, and as {order} none is. Use `--set actions={order}`.",
                probes.len()
            )),
            (&[turn], false, _) => Self::Misread(format!(
                "Its directions are likely in the wrong order: every test answer is right if its \
                 U, D, L and R are read as {turn}. It may also see the board turned or mirrored; \
                 that comes row by row, from the top left."
            )),
            _ => Self::Wrong { count, first },
        }
    }
}

/// A failure, with all that a row would say of it.
pub fn describe_failure(stop: Stop, observed: Observed) -> String {
    let attempt = Attempt::new(Err::<Outcome, _>(stop), ());
    let detail = attempt.and_then(|attempt| attempt.observed(observed).detail);
    detail.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of the answers to four inputs on which only U, D, L and R are right.
    fn diagnose(answers: &str, actions: &str) -> Diagnosis {
        let probe = |(answer, right): (char, Direction)| Probe {
            answer: answer.into(),
            accepts: Box::new(move |moves| moves == [right]),
        };
        let probes: Vec<_> = answers.chars().zip(Direction::ALL).map(probe).collect();
        Diagnosis::of(&probes, actions.parse().ok())
    }

    #[test]
    fn each_order_of_actions_is_found() {
        for order in ActionOrder::all() {
            let digit = |wanted| {
                order
                    .0
                    .iter()
                    .position(|&each| each == wanted)
                    .unwrap()
                    .to_string()
            };
            let answers = Direction::ALL.map(digit).concat();
            assert_eq!(diagnose(&answers, ""), Diagnosis::Needs(order));
            assert_eq!(diagnose(&answers, &order.to_string()), Diagnosis::Fine);
        }
    }

    #[test]
    fn a_wrong_order_is_told_from_wrong_answers() {
        let says = |diagnosis, text| matches!(diagnosis, Diagnosis::Misread(advice) if advice.contains(text));
        assert!(says(diagnose("0231", "UDLR"), "actions=URDL"));
        assert!(says(diagnose("LRUD", ""), "read as LRUD"));
        assert!(says(diagnose("0000", ""), "do not show"));
        assert_eq!(
            diagnose("UULL", ""),
            Diagnosis::Wrong { count: 2, first: 1 }
        );
    }
}
