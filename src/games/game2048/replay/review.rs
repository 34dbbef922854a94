//! What went wrong in a game: its blunders, its mistakes on a small board, and where a judge disagrees.

use super::recording::Recording;
use crate::games::game2048::adviser::Adviser;
use crate::games::game2048::rules::risk::{Blunder, Risks};
use crate::games::game2048::solvers::optimal::Solution;
use crate::report::numbers::{chance, number};
use crate::report::replay::Mark;
use crate::words::{counted, grouped};
use crate::{Direction, Result};

const MOST_DISAGREEMENTS: usize = 5;

pub struct Review {
    pub horizon: u8,
    /// Each after the number of moves before it.
    pub blunders: Vec<(usize, Blunder)>,
    /// The moves at the start that were not looked at.
    pub unchecked: usize,
    pub judgement: Option<Judgement>,
    /// On a small board, each move that was not the best.
    pub mistakes: Option<Vec<Mistake>>,
}

pub struct Mistake {
    pub step: usize,
    pub best: Direction,
    /// The expected score that it gave away.
    pub cost: f64,
}

impl Mistake {
    fn all_in(game: &Recording) -> Option<Vec<Self>> {
        let solution = Solution::of(game.boards[0].size().if_small()?);
        let mistake = |(step, &played): (usize, &Direction)| {
            let (cost, best) = solution.regret(game.boards[step], played);
            (cost > 0.0).then_some(Self { step, best, cost })
        };
        Some(
            game.actions
                .iter()
                .enumerate()
                .filter_map(mistake)
                .collect(),
        )
    }
}

pub struct Judgement {
    pub judge: String,
    /// The moves that it would have played too.
    pub agreements: usize,
    /// The largest first. Of a judge that gives no values, the last ones.
    pub disagreements: Vec<Disagreement>,
}

pub struct Disagreement {
    pub step: usize,
    pub preferred: Direction,
    /// In the judge's own units.
    pub loss: Option<f64>,
}

impl Review {
    /// Looks at the moves from the last one back, until the risks have taken `most_work` in all.
    pub fn new(game: &Recording, risks: &mut Risks, most_work: u64) -> Self {
        let (mut blunders, mut step) = (Vec::new(), game.actions.len());
        while step > 0 && risks.work() < most_work {
            step -= 1;
            let blunder = risks.blunder(game.boards[step], game.actions[step]);
            blunders.extend(blunder.map(|blunder| (step, blunder)));
        }
        blunders.reverse();
        Self {
            horizon: risks.horizon,
            blunders,
            unchecked: step,
            judgement: None,
            mistakes: Mistake::all_in(game),
        }
    }

    /// A sentence or two.
    pub fn summary(&self, game: &Recording) -> String {
        let blunders = match self.blunders.len() {
            0 => "no blunder".into(),
            count => counted(count, "blunder"),
        };
        let moves = game.actions.len();
        let mut text = match self.unchecked {
            0 => format!("It made {blunders}."),
            unchecked => format!(
                "It made {blunders} in the last {}, which were checked.",
                counted(moves - unchecked, "move")
            ),
        };
        match self.mistakes.as_deref() {
            None => {}
            Some([]) => text += " Every move was the best.",
            Some(mistakes) => {
                let cost = number(mistakes.iter().map(|mistake| mistake.cost).sum());
                text += &format!(
                    " Its {} cost {cost} points.",
                    counted(mistakes.len(), "mistake")
                );
            }
        }
        if let Some(Judgement {
            judge, agreements, ..
        }) = &self.judgement
        {
            let moves = counted(moves, "move");
            text += &format!(
                " {judge} agrees with {} of its {moves}.",
                grouped(agreements)
            );
        }
        text
    }

    pub fn marks(&self, game: &Recording) -> Vec<Mark> {
        let mark = |step: usize, text: String, is_grave: bool| Mark {
            step,
            text: format!("move {}: {text}", step + 1),
            is_grave,
        };
        let mut marks = Vec::new();
        for &(step, blunder) in &self.blunders {
            marks.push(mark(step, self.describe(game.actions[step], blunder), true));
        }
        for &Mistake { step, best, cost } in self.mistakes.iter().flatten() {
            let (played, cost) = (game.actions[step], number(cost));
            marks.push(mark(
                step,
                format!("{played} cost {cost} points; {best} was best"),
                false,
            ));
        }
        if let Some(Judgement {
            judge,
            disagreements,
            ..
        }) = &self.judgement
        {
            for &Disagreement {
                step,
                preferred,
                loss,
            } in disagreements
            {
                let played = game.actions[step];
                let by = loss.map(|loss| format!(", which it values {} higher", number(loss)));
                let text = format!("in place of {played}, {judge} plays {preferred}");
                marks.push(mark(step, text + &by.unwrap_or_default(), false));
            }
        }
        marks.sort_by_key(|mark| mark.step);
        marks
    }

    fn describe(&self, played: Direction, blunder: Blunder) -> String {
        let risk = chance(blunder.risk);
        let starts_with_vowel = risk.starts_with('8') || matches!(&*risk, "11%" | "18%");
        let article = if starts_with_vowel { "an" } else { "a" };
        let other = match blunder.safest_risk {
            0.0 => "none".into(),
            risk => chance(risk),
        };
        format!(
            "{played} had {article} {risk} chance of ending the game within {}; {} had {other}",
            counted(self.horizon.into(), "move"),
            blunder.safest
        )
    }
}

impl Judgement {
    pub fn new(judge: &str, adviser: &Adviser, game: &Recording) -> Result<Self> {
        let moves = game.actions.len();
        let mut disagreements = Vec::new();
        for (step, appraisal) in adviser
            .appraise(&game.boards[..moves])?
            .iter()
            .enumerate()
            .rev()
        {
            let played = game.actions[step];
            let preferred = appraisal.choice(0).expect("a live board has a best move");
            if appraisal.best & 1 << played as u8 == 0 {
                let values =
                    appraisal.values[preferred as usize].zip(appraisal.values[played as usize]);
                let loss = values.map(|(best, own)| best - own);
                disagreements.push(Disagreement {
                    step,
                    preferred,
                    loss,
                });
            }
        }
        let agreements = moves - disagreements.len();
        disagreements.sort_by(|a, b| b.loss.unwrap_or(0.0).total_cmp(&a.loss.unwrap_or(0.0)));
        disagreements.truncate(MOST_DISAGREEMENTS);
        Ok(Self {
            judge: judge.into(),
            agreements,
            disagreements,
        })
    }
}
