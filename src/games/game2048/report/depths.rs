//! Which depth of each solver is best.

use crate::analysis::{Group, Ranking};
use crate::games::game2048::figures::{Family, Figures, depth_of};
use crate::report::findings::MOST_LISTED;
use crate::report::headline::Headline;
use crate::report::page::Finding;

/// There is none where one solver's depths are all the variants, since the headline says it then.
pub fn findings<'a>(ranking: &'a Ranking<'a>, all: &'a [Figures<'a>]) -> Vec<Finding> {
    let with_depth = all.iter().filter(|figures| figures.depth().is_some());
    let mut swept = Family::all(with_depth, &["depth"]);
    swept.retain(|family| (2..all.len()).contains(&family.members.len()));
    let best_depth = |family: &Family<'a>| {
        Headline {
            ranking,
            contest: &ranking.contest(family.members.iter().map(|member| member.standing)),
            subject: &family.label,
            noun: "depth",
            name: |group: &Group| format!("depth {}", depth_of(group).unwrap_or(0)),
        }
        .finding()
    };
    swept.iter().take(MOST_LISTED).map(best_depth).collect()
}
