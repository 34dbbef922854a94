//! A figure that each variant has, and the picture of the variants ranked by it.

use std::collections::HashMap;

use super::plot::{Axis, Figure, Spread, Spreads};
use crate::analysis::Group;
use crate::stats::{Interval, Summary};

#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<Interval>,
}

impl From<Summary> for Estimate {
    fn from(summary: Summary) -> Self {
        Self {
            value: summary.mean,
            interval: summary.interval(),
        }
    }
}

pub struct Quantity {
    /// Ends the names of its plots' files.
    pub key: &'static str,
    /// For an axis.
    pub name: String,
    pub higher_is_better: bool,
    /// By each variant's label.
    pub estimates: HashMap<String, Estimate>,
}

impl Quantity {
    pub fn of(&self, group: &Group) -> Option<Estimate> {
        self.estimates.get(group.label()).copied()
    }

    /// The first few of some variants, each with its interval, and a note beside that.
    pub fn ranking(
        &self,
        ranked: &[&Group],
        note: &dyn Fn(&Group) -> String,
        caption: &str,
    ) -> Option<Figure> {
        const MOST_SHOWN: usize = 16;
        let spread = |group: &&Group| {
            let Estimate { value, interval } = self.of(group)?;
            Some(Spread {
                note: note(group),
                ..Spread::point(group.label(), value, interval)
            })
        };
        let info = ranked.first()?.game.info();
        let title = match ranked.len() {
            ..=MOST_SHOWN => format!("{}: best first", info.title),
            all => format!("{}: the best {MOST_SHOWN} of {all} variants", info.title),
        };
        let plot = Spreads {
            title,
            x: Axis::fitted(&self.name),
            rows: ranked.iter().take(MOST_SHOWN).filter_map(spread).collect(),
        };
        let caption = format!("Whiskers are 95% intervals. {caption}");
        plot.figure(&format!("{}-ranking.svg", info.key), caption.trim_end())
    }
}
