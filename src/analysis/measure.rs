//! What two variants are compared by.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Group, Sides};
use crate::domain::{Domain, GameMeasure, METRIC_PREFIX, Objective, Row};
use crate::words::{excerpt, suggest};

#[derive(Clone, Debug)]
pub enum Measure {
    Score,
    Expanded,
    Generated,
    Seconds,
    CpuSeconds,
    OfGame(&'static GameMeasure),
    Metric(Arc<str>),
}

impl Measure {
    /// The measure of a column. A metric or the objective may also go by its own name.
    pub fn find(name: &str, groups: Sides<&Group>) -> Result<Self, String> {
        let mut all = vec![
            Self::Score,
            Self::Expanded,
            Self::Generated,
            Self::Seconds,
            Self::CpuSeconds,
        ];
        all.extend(groups.a.game.info().measures.iter().map(Self::OfGame));
        let metrics = BTreeSet::from_iter([groups.a, groups.b].map(Group::metric_names).concat());
        all.extend(metrics.into_iter().cloned().map(Self::Metric));

        let columns = Vec::from_iter(all.iter().map(Self::column));
        let spellings = [name.to_owned(), [METRIC_PREFIX, name].concat()];
        let place = |is_meant: fn(&str, &str) -> bool| {
            spellings
                .iter()
                .find_map(|spelling| columns.iter().position(|column| is_meant(column, spelling)))
        };
        match place(|a, b| a == b).or_else(|| place(str::eq_ignore_ascii_case)) {
            _ if name == groups.a.objective.name => Ok(Self::Score),
            Some(place) => Ok(all.swap_remove(place)),
            None => Err(format!(
                "there is no measure `{}`; {}",
                excerpt(name),
                suggest(name, columns.iter().map(String::as_str))
            )),
        }
    }

    fn column(&self) -> String {
        match self {
            Self::Score => "score".into(),
            Self::Expanded => "expanded".into(),
            Self::Generated => "generated".into(),
            Self::Seconds => "seconds".into(),
            Self::CpuSeconds => "cpu_seconds".into(),
            Self::OfGame(measure) => measure.column.into(),
            Self::Metric(name) => [METRIC_PREFIX, name].concat(),
        }
    }

    pub fn in_words(&self, objective: &Objective) -> String {
        match self {
            Self::Score => objective.name.clone(),
            Self::Expanded => "node count".into(),
            Self::Seconds => "time".into(),
            Self::CpuSeconds => "CPU time".into(),
            _ => self.column(),
        }
    }

    pub fn is_time(&self) -> bool {
        match self {
            Self::Seconds | Self::CpuSeconds => true,
            Self::OfGame(measure) => measure.is_time,
            _ => false,
        }
    }

    /// `None` for a metric, of which only its solver's author knows that.
    pub fn higher_is_better(&self, objective: &Objective) -> Option<bool> {
        match self {
            Self::Score => Some(objective.higher_is_better),
            Self::OfGame(measure) => Some(measure.higher_is_better),
            Self::Metric(_) => None,
            _ => Some(false),
        }
    }

    /// `None` where the trial has no score or no such count.
    pub(super) fn of(&self, game: &dyn Domain, row: &Row) -> Option<f64> {
        // A failed trial's cost says only when it was stopped.
        let counts = matches!(self, Self::Score) || row.outcome.is_success();
        self.reached(game, row).filter(|_| counts)
    }

    /// As far as the trial got.
    pub(super) fn reached(&self, game: &dyn Domain, row: &Row) -> Option<f64> {
        match self {
            Self::Score => game.score(row),
            Self::Expanded => row.expanded.map(|count| count as f64),
            Self::Generated => row.generated.map(|count| count as f64),
            Self::Seconds => Some(row.seconds),
            Self::CpuSeconds => Some(row.cpu_seconds),
            Self::OfGame(measure) => (measure.of)(row),
            Self::Metric(name) => row.metric(name),
        }
    }
}
