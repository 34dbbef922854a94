//! A stored game of 2048, step by step, with its blunders.

mod recording;
mod review;
mod scene;

pub use self::recording::{Recorder, Recording};
use self::review::Judgement;
pub use self::review::Review;
use self::scene::GameScene;
use super::Game2048;
use super::adviser::Adviser;
use super::record::Game2048Row;
use super::rules::risk::{DEFAULT_HORIZON, MAX_HORIZON, Risks};
use crate::analysis::Group;
use crate::domain::{Outcome, Registry, StoredRow};
use crate::report::replay::{Replay, ReplayOptions, Replayer};
use crate::store::GameResults;
use crate::words::{counted, grouped};
use crate::{Error, Result};

impl Replayer for Registry<Game2048> {
    fn flag(&self) -> &'static str {
        "--seed"
    }

    fn replay(
        &self,
        _: GameResults,
        group: &Group,
        row: StoredRow,
        options: &ReplayOptions,
    ) -> Result<Replay> {
        const POSSIBLE: &str = "what can be replayed is a game of this build's own solvers, or of a \
        bot that was asked move by move";
        let horizon = options.horizon.unwrap_or(DEFAULT_HORIZON.into());
        if !(1..=MAX_HORIZON.into()).contains(&horizon) {
            let cause = format!("--horizon is {horizon}, but must be from 1 to {MAX_HORIZON}");
            return Err(Error::Input(cause));
        }
        let adviser = |judge| Adviser::new("--judge", judge, &[], self);
        let adviser = options.judge.map(adviser).transpose()?;
        let game = Recorder::new(group).record(row).map_err(|cause| {
            let (label, seed) = (group.label(), row.seed());
            Error::Input(format!(
                "{label}, seed {seed}, cannot be replayed: {cause}; {POSSIBLE}"
            ))
        })?;
        let mut review = Review::new(&game, &mut Risks::new(horizon as u8), u64::MAX);
        if let Some((judge, adviser)) = options.judge.zip(adviser) {
            review.judgement = Some(Judgement::new(judge, &adviser, &game)?);
        }
        Ok(assemble(group.label(), row, game, review))
    }
}

pub fn assemble(label: &str, row: StoredRow, game: Recording, review: Review) -> Replay {
    let reason = row.detail().and_then(|detail| detail.lines().next());
    let ending = match (row.outcome(), reason) {
        (Outcome::Finished, _) => String::new(),
        (outcome, None) => format!(", and ended early as {outcome}"),
        (outcome, Some(reason)) => {
            format!(
                ", and ended early as {outcome}: {}",
                &reason[..reason.floor_char_boundary(200)]
            )
        }
    };
    Replay {
        title: format!("{label}, seed {}", row.seed()),
        summary: format!(
            "It scored {} in {}{ending}. {}",
            grouped(game.score()),
            counted(game.actions.len(), "move"),
            review.summary(&game)
        ),
        last_step: game.actions.len(),
        marks: review.marks(&game),
        scene: Box::new(GameScene {
            variant: label.into(),
            seed: row.seed(),
            outcome: row.outcome(),
            game,
            review,
        }),
    }
}
