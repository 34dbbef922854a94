//! What a comparison comes to.

use crate::stats::ALPHA;

/// How B stands against A.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// B is better, at the 5% level.
    Better,
    /// B is worse, at the 5% level.
    Worse,
    /// B is higher, at the 5% level, by a metric of which it is not known which way is better.
    Higher,
    /// B is lower by such a metric.
    Lower,
    /// The difference is shown to be within the margin that was asked for.
    Equivalent,
    /// Chance could explain the difference.
    NoClearDifference,
    /// There are too few trials for a test, or games that ended early would decide it.
    Untested,
}

impl Verdict {
    pub(super) fn new(
        p_value: Option<f64>,
        is_b_higher: bool,
        higher_is_better: Option<bool>,
    ) -> Self {
        match (p_value, higher_is_better) {
            (None, _) => Self::Untested,
            (Some(p), _) if p >= ALPHA => Self::NoClearDifference,
            (_, Some(higher)) if is_b_higher == higher => Self::Better,
            (_, Some(_)) => Self::Worse,
            (_, None) if is_b_higher => Self::Higher,
            (_, None) => Self::Lower,
        }
    }
}

/// Why a comparison is [`Verdict::Untested`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Untested {
    /// No case has a value from both sides.
    NothingShared,
    TooFew,
    DifferentCheckers,
    SuspectScores,
    /// They give different answers to an instance, and it is not known which is right.
    Disagreement,
    /// Trials that ended early would decide it.
    Unfinished,
}

/// Evidence against the side that has the better number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contrary {
    /// The other side is ahead on clearly more cases.
    LosesMore,
    /// It fails on more cases than the other side.
    FailsMore,
    /// The other side is clearly ahead on the cases that they share, which are not all.
    LosesWhereShared,
}
