//! Verdicts on simulated scores.

use rand_mt::Mt64;
use statrs::distribution::{ContinuousCDF, Normal};

use super::Tasks;
use super::record::{INSTANCE, INSTANCE_HASH, SCHEMA, SCORE, SEED};
use super::standings::Standings;
use crate::analysis::{Comparison, Group, Leader};
use crate::domain::{Outcome, Row};
use crate::games::ALL;
use crate::store::Manifest;
use crate::testing::Scratch;
use crate::{Results, Verdict};

const INSTANCES: u64 = 20;
const SEEDS: u64 = 5;
const SIMULATIONS: usize = 1000;
/// 5% of the simulations is 50, with a deviation of 7.
const MOST_FALSE: usize = 70;

/// A variant's true mean, and the factor above which its trials fail.
#[derive(Clone, Copy)]
struct Solver {
    factor: f64,
    fails_above: f64,
}

const PLAIN: Solver = Solver {
    factor: 1.0,
    fails_above: f64::INFINITY,
};

struct Simulation {
    manifest: Manifest,
    random: Mt64,
}

impl Simulation {
    fn new() -> Self {
        let yaml =
            "tasks: { runs: 1, objective: { minimize: x }, solvers: [{ command: echo x=1 }] }";
        let mut manifest = Scratch::new().run(yaml).manifest;
        manifest.runs.clear();
        Self {
            manifest,
            random: Mt64::new(1),
        }
    }

    fn skewed(&mut self, deviation: f64) -> f64 {
        let uniform = (f64::from(self.random.next_u32()) + 0.5) / 2f64.powi(32);
        (deviation * Normal::standard().inverse_cdf(uniform)).exp()
    }

    /// Instances span nine orders of magnitude, and each suits one variant more than the other.
    fn rows(&mut self, variant: &str, solver: Solver) -> Vec<Row> {
        let mut rows = Vec::new();
        for instance in 0..INSTANCES {
            let fit = solver.factor * self.skewed(0.2);
            for seed in 0..SEEDS {
                let factor = fit * self.skewed(0.05);
                let score =
                    (factor < solver.fails_above).then(|| factor * 3f64.powi(instance as i32));
                let mut game = SCHEMA.blank();
                game.set(INSTANCE, Some(instance.to_string().into()));
                game.set(INSTANCE_HASH, Some(instance.to_string().into()));
                game.set(SEED, seed);
                game.set(SCORE, score);
                rows.push(Row {
                    variant: variant.into(),
                    outcome: score.map_or(Outcome::Error, |_| Outcome::Finished),
                    game,
                    ..Row::default()
                });
            }
        }
        rows
    }

    /// The number of simulations in which something holds of a plain A and this B.
    fn count(&mut self, b: Solver, holds: impl Fn(&[Group]) -> bool) -> usize {
        let mut simulate = || {
            let rows = [self.rows("a", PLAIN), self.rows("b", b)].concat();
            let tables = [("tasks", rows)].into();
            let results = Results::new("folder".into(), self.manifest.clone(), ALL, tables);
            holds(&Group::all(results.of_game(&Tasks).unwrap()))
        };
        (0..SIMULATIONS).filter(|_| simulate()).count()
    }
}

fn verdict(groups: &[Group]) -> Verdict {
    Comparison::of_scores(&groups[0], &groups[1]).verdict()
}

fn decided_leader(groups: &[Group]) -> Option<String> {
    let standings = Standings::new(groups);
    let contest = standings.contest()?;
    let leader = Leader::new(contest.leader.label(), &contest.comparisons);
    leader.is_decided.then_some(leader.label)
}

#[test]
fn equal_variants_are_told_apart_once_in_twenty_times() {
    let mut simulation = Simulation::new();
    let clear = simulation.count(PLAIN, |groups| {
        verdict(groups) != Verdict::NoClearDifference
    });
    let decided = simulation.count(PLAIN, |groups| decided_leader(groups).is_some());
    assert!(
        (30..=MOST_FALSE).contains(&clear) && decided <= MOST_FALSE,
        "{clear} {decided}"
    );
}

#[test]
fn a_true_gain_is_found_and_its_interval_covers_it() {
    let better = Solver {
        factor: 0.75,
        ..PLAIN
    };
    let mut simulation = Simulation::new();
    let found = simulation.count(better, |groups| {
        decided_leader(groups).as_deref() == Some("b")
    });
    let missed = simulation.count(better, |groups| {
        let interval = Comparison::of_scores(&groups[0], &groups[1]).interval();
        !interval.unwrap().contains(&0.75f64.ln())
    });
    assert!(found > 950 && missed <= MOST_FALSE, "{found} {missed}");
}

#[test]
fn a_variant_that_fails_where_it_would_do_badly_is_not_called_better() {
    let mut simulation = Simulation::new();
    for fails_above in [0.9, 1.0, 1.2, 1.4] {
        let wins = simulation.count(
            Solver {
                fails_above,
                ..PLAIN
            },
            |groups| {
                verdict(groups) == Verdict::Better || decided_leader(groups).as_deref() == Some("b")
            },
        );
        assert!(wins <= MOST_FALSE / 2, "{fails_above}: {wins}");
    }
}
