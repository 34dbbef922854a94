//! `harness compare`.

use serde_json::json;

use super::args::{self, GameName};
use super::console::{self, note, say};
use super::{Passed, inspect};
use crate::analysis::compare::{Comparison, Measure, Verdict};
use crate::analysis::{self, Group, Scored};
use crate::domain::{Game, Game2048Record, Slider, SliderRecord};
use crate::stats::Ratio;
use crate::words::{counted, grouped, nearest};
use crate::{Error, Result, Results, Solvers, report};

/// A comparison, with what a reader should know besides.
struct Compared {
    game: &'static str,
    trial: &'static str,
    comparison: Comparison,
    notes: Vec<String>,
}

pub fn compare(args: args::Compare, solvers: &Solvers) -> Result<Passed> {
    let first = inspect::open(&args.results)?;
    let second = args.against.as_deref().map(inspect::open).transpose()?;
    let sides = [
        (&first, &*args.variant_a),
        (second.as_ref().unwrap_or(&first), &*args.variant_b),
    ];
    let Compared {
        game,
        trial,
        comparison,
        notes,
    } = choose_game(sides, &args, solvers)?;
    if args.json {
        console::say_json(&to_json(game, &comparison, &notes))?;
    } else {
        console::print(report::comparison::text(
            &comparison,
            trial,
            game == Slider::NAME,
        ))?;
        notes
            .iter()
            .try_for_each(|text| say(format!("Note: {text}")))?;
    }
    let fails = args.fail_if_worse && comparison.is_regression();
    if args.fail_if_worse && !fails && comparison.difference.is_none() {
        return Err(Error::Input(format!(
            "the gate has nothing to test, since no {trial} has a {} from both",
            comparison.measure
        )));
    }
    if fails && comparison.verdict() == Verdict::Worse {
        note(format!(
            "The gate fails: B's {} is significantly worse than A's.",
            comparison.measure
        ));
    }
    if let Some(example) = comparison.lost.first().filter(|_| fails) {
        note(format!(
            "The gate fails: B fails or lacks {} that A completed, such as {example}.",
            counted(comparison.lost.len(), trial)
        ));
    }
    Ok(!fails)
}

type Sides<'a> = [(&'a Results, &'a str); 2];

/// Compares within the one game that has both labels.
fn choose_game(sides: Sides, args: &args::Compare, solvers: &Solvers) -> Result<Compared> {
    let is_allowed = |game: GameName| args.game.is_none_or(|asked| asked == game);
    let games = is_allowed(GameName::Game2048)
        .then(|| within::<Game2048Record>(sides, args.measure, solvers));
    let puzzles =
        is_allowed(GameName::Slider).then(|| within::<SliderRecord>(sides, args.measure, solvers));
    let (found, missed): (Vec<_>, Vec<_>) =
        games.into_iter().chain(puzzles).partition(Result::is_ok);
    if found.len() > 1 {
        return Err(Error::Input(
            "both games have these variants; choose one with --game".into(),
        ));
    }
    let nearest = missed
        .into_iter()
        .max_by_key(|result| result.as_ref().err().map(|(closeness, _)| *closeness));
    found
        .into_iter()
        .next()
        .or(nearest)
        .expect("one game at least is tried")
        .map_err(|(_, error)| error)
}

/// On failure, it also says how near the labels came to this game's.
fn within<R: Scored>(
    sides: Sides,
    measure: Measure,
    solvers: &Solvers,
) -> Result<Compared, (usize, Error)> {
    let groups = sides.map(|(results, _)| Group::<R>::all(results));
    let found = [0, 1].map(|side| analysis::find(&groups[side], sides[side].1, solvers));
    let is_near =
        |side: usize| nearest(sides[side].1, groups[side].iter().map(Group::label)).is_some();
    let closeness = [0, 1]
        .into_iter()
        .flat_map(|side| [!groups[side].is_empty(), is_near(side), found[side].is_ok()])
        .filter(|&sign| sign)
        .count();
    let side = |side: usize| {
        found[side].clone().map_err(|cause| {
            (
                closeness,
                Error::in_file(
                    &sides[side].0.folder,
                    format!("in {}, {cause}", R::Game::TITLE),
                ),
            )
        })
    };
    let (a, b) = (side(0)?, side(1)?);

    let comparison = Comparison::new(a, b, measure);
    let mut notes = Vec::new();
    if a.spec.limits != b.spec.limits {
        notes.push(format!(
            "The limits differ. A has {}; B has {}.",
            a.spec.limits, b.spec.limits
        ));
    }
    if a.spec.is_self_reported() || b.spec.is_self_reported() {
        notes.push(
            "Self-reported games follow no seed of the harness, so the rows are unpaired.".into(),
        );
    }
    if let ([only_a, only_b], true) = (
        comparison.unmatched,
        comparison.paired && comparison.unmatched != [0, 0],
    ) {
        notes.push(format!(
            "{} of A and {} of B have no partner and are left out.",
            counted(only_a, R::Game::TRIAL),
            grouped(only_b)
        ));
    }
    let runs = [a, b]
        .into_iter()
        .zip(sides)
        .flat_map(|(group, (results, _))| {
            group
                .runs()
                .into_iter()
                .filter_map(|run| results.manifest.runs.get(run as usize))
        });
    notes.extend(report::mixed_machines(runs));
    Ok(Compared {
        game: R::Game::NAME,
        trial: R::Game::TRIAL,
        comparison,
        notes,
    })
}

fn to_json(game: &str, comparison: &Comparison, notes: &[String]) -> serde_json::Value {
    let end = |interval: Option<[f64; 2]>, end: usize| interval.map(|ends| ends[end]);
    let ratio = |ratio: Option<Ratio>| {
        ratio.map(|ratio| json!({ "value": ratio.value, "ci_low": end(ratio.interval.map(|interval| interval.ends()), 0), "ci_high": end(ratio.interval.map(|interval| interval.ends()), 1) }))
    };
    let difference = comparison.difference;
    let (interval, record) = (
        difference.and_then(|gap| Some(gap.interval?.ends())),
        comparison.paired.then_some(comparison.record),
    );
    json!({
        "game": game,
        "a": comparison.a,
        "b": comparison.b,
        "measure": comparison.measure,
        "test": if comparison.paired { "paired" } else { "welch" },
        "n": comparison.n[0].min(comparison.n[1]),
        "n_a": comparison.n[0],
        "n_b": comparison.n[1],
        "mean_a": end(comparison.means, 0),
        "mean_b": end(comparison.means, 1),
        "mean_difference": difference.map(|gap| gap.mean),
        "ci_low": end(interval, 0),
        "ci_high": end(interval, 1),
        "p_value": comparison.p_value,
        "verdict": comparison.verdict(),
        "runs_needed": difference.and_then(|gap| gap.runs_needed),
        "wins": record.map(|record| record[0]),
        "ties": record.map(|record| record[1]),
        "losses": record.map(|record| record[2]),
        "expanded_ratio": ratio(comparison.nodes),
        "seconds_ratio": ratio(comparison.time),
        "only_a_succeeded": comparison.only_succeeded[0],
        "only_b_succeeded": comparison.only_succeeded[1],
        "mcnemar_p_value": comparison.success_p_value,
        "lost": comparison.lost.len(),
        "notes": notes,
    })
}
