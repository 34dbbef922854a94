//! Where variants go wrong: their worst inputs by name, and two of them input by input.

use super::Table;
use super::page::Page;
use super::plot::{Figure, Pair, Scatter};
use crate::analysis::{Case, Contest, Group, Ranking, Sides, case_name, paired_values};
use crate::domain::Measure;
use crate::words::{counted, excerpt, grouped};

pub const MOST_WORST: usize = 3;

/// An input on which a variant did badly.
pub struct WeakSpot {
    pub input: String,
    /// How badly, in a few words.
    pub how: String,
}

/// Starts the section. `worst` gives a variant's worst inputs, the very worst first.
pub fn add(
    page: &mut Page,
    contest: &Contest,
    title: &str,
    note: &str,
    worst: &dyn Fn(&Group) -> Vec<WeakSpot>,
) {
    let ranked = contest.own_first();
    let game = contest.leader.group.game.info().title;
    page.section(&format!("{game}: where it goes wrong"));
    let rows: Vec<_> = ranked.iter().map(|own| (own, worst(own.group))).collect();
    let mut table = Table::of(&rows).text("Variant", |(own, _)| own.group.label());
    let headings: [&str; MOST_WORST] = ["Worst", "Second worst", "Third worst"];
    for (place, heading) in headings.into_iter().enumerate() {
        table = table.text(heading, |(_, spots)| match spots.get(place) {
            Some(WeakSpot { input, how }) => format!("{how} ({input})"),
            None => String::new(),
        });
    }
    page.table(title, note, table.build());
}

/// The few items that come first by some order, sorted.
pub fn first_few<T>(mut items: Vec<T>, order: impl Fn(&T, &T) -> std::cmp::Ordering) -> Vec<T> {
    if items.len() > MOST_WORST {
        items.select_nth_unstable_by(MOST_WORST, &order);
        items.truncate(MOST_WORST);
    }
    items.sort_by(order);
    items
}

/// The reader's best variant, or else the leader, against its nearest rival that plays otherwise.
pub fn scatter(ranking: &Ranking, contest: &Contest, measure: &Measure) -> Option<Figure> {
    /// Keeps the plot's size from growing with the rows.
    const MOST_POINTS: usize = 1000;
    let mut rivals = contest.own_first();
    let first = rivals.remove(0);
    rivals.sort_by_key(|rival| (rival.is_own, rival.rank.abs_diff(first.rank)));
    rivals.retain(|rival| !rival.group.is_disqualified);
    let subject = first.group;
    let rival = rivals.iter().map(|rival| rival.group).find(|rival| {
        let against = ranking.compare(rival, subject);
        against.is_paired && !against.is_identical
    })?;
    let unit = subject.case_noun();
    let what = measure.par().map_or(&*measure.name, |_| "times");
    let time_limit = measure.par().map(|par| par.limit);
    let mut all = paired_values(
        Sides {
            a: rival,
            b: subject,
        },
        measure,
    );
    if time_limit.is_some() {
        // A logarithmic axis has no place for a time that was rounded to 0.
        let times = all.iter().flat_map(|(_, pair)| [pair.a, pair.b]);
        let least = times.filter(|&time| time > 0.0).reduce(f64::min)?;
        for (_, pair) in &mut all {
            *pair = pair.map(|time| time.max(least));
        }
    }
    all.sort_by(|(_, p), (_, q)| p.a.total_cmp(&q.a).then(p.b.total_cmp(&q.b)));
    let dots = || all.chunk_by(|(_, p), (_, q)| p == q);
    let stride = dots().count().div_ceil(MOST_POINTS).max(1);
    let dot = |equal: &[(Case, Sides<f64>)]| Pair {
        x: equal[0].1.a,
        y: equal[0].1.b,
        count: equal.len(),
        name: case_name(equal[0].0),
    };
    let values = || all.iter().map(|(_, values)| values);
    let plot = Scatter {
        title: format!("Two variants' {}, {unit} by {unit}", excerpt(what)),
        x_name: rival.label().into(),
        y_name: subject.label().into(),
        pairs: dots().step_by(stride).map(dot).collect(),
        higher_is_better: measure.sign() > 0.0,
        time_limit,
        shows_change: time_limit.is_none()
            && subject.has_instances()
            && values().all(|pair| pair.a != 0.0),
    };
    let mut caption = format!(
        "Both have a value for {}. The one on the y axis is higher in {} and lower in {}. \
         On the line they are equal, and a larger dot stands for several.",
        counted(all.len(), unit),
        grouped(values().filter(|pair| pair.b > pair.a).count()),
        grouped(values().filter(|pair| pair.b < pair.a).count()),
    );
    if time_limit.is_some() {
        caption += " What was not solved lies on the dashed edges, at the limit.";
    }
    if stride > 1 {
        caption += &format!(" One dot in {} is drawn.", grouped(stride));
    }
    plot.figure(
        &format!("{}-scatter.svg", subject.game.info().key),
        &caption,
    )
}
