//! Where variants of a task go wrong.

use crate::analysis::{Case, Contest, Group, Ranking, case_name};
use crate::report::numbers::number;
use crate::report::page::Page;
use crate::report::weak_spots::{self, WeakSpot, first_few};
use crate::words::counted;

pub fn add(page: &mut Page, ranking: &Ranking, contest: &Contest) {
    let leader = contest.leader.group;
    let (title, note) = match leader.has_instances() {
        true => (
            "The worst instances",
            "These have the worst relative scores.",
        ),
        false => ("The worst seeds", ""),
    };
    weak_spots::add(page, contest, title, note, &|group| {
        worst_cases(ranking, group)
    });
    page.figures(weak_spots::scatter(
        ranking,
        contest,
        &leader.objective.measure,
    ));
}

fn worst_cases(ranking: &Ranking, group: &Group) -> Vec<WeakSpot> {
    let sign = group.objective.measure.sign();
    let valued = group.cases.iter().zip(ranking.values(group));
    let cases: Vec<(Case, f64)> = valued
        .filter_map(|(case, value)| Some((case, (*value)?)))
        .collect();
    let worst = first_few(cases, |(a, a_value), (b, b_value)| {
        let by_name = || case_name(a).cmp(&case_name(b));
        (sign * a_value)
            .total_cmp(&(sign * b_value))
            .then_with(by_name)
    });
    let describe = |(case, value): (Case, f64)| {
        let failed = case.iter().filter(|row| row.is_failure()).count();
        let how = match group.scorer(&group.objective.measure).mean(case) {
            Some(mean) if failed == 0 && group.has_instances() => {
                format!("{}, relative {value:.4}", number(mean))
            }
            Some(mean) if failed == 0 => number(mean),
            _ => format!("{} failed", counted(failed, "trial")),
        };
        WeakSpot {
            input: case_name(case),
            how,
        }
    };
    worst.into_iter().map(describe).collect()
}
