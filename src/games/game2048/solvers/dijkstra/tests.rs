use proptest::prelude::*;

use super::tally::Tally;
use super::*;
use crate::domain::Label;
use crate::experiment::MAX_SEED;
use crate::games::game2048::Board;
use crate::games::game2048::play::play_all;
use crate::games::game2048::rules::board::tests::boards;
use crate::search::Counters;
use crate::testing::seeded;

fn player(params: &str, instructions: InstructionSet) -> Dijkstra {
    let label: Label = format!("dijkstra({params})").parse().unwrap();
    Dijkstra::new(&description().resolve(&label.params).unwrap(), instructions)
}

fn appraisals(
    params: &str,
    instructions: InstructionSet,
    positions: &[Position],
) -> Vec<Appraisal> {
    let mut out = vec![Appraisal::default(); positions.len()];
    player(params, instructions)
        .appraise_all(positions, &mut out, &mut Context::default())
        .unwrap();
    out
}

/// Each game's moves, score and counts.
fn games(
    params: &str,
    instructions: InstructionSet,
    seeds: &[u64],
) -> Vec<(String, u64, Option<Counters>)> {
    let mut games = vec![Default::default(); seeds.len()];
    play_all(
        &mut player(params, instructions),
        seeds,
        &mut Context::default(),
        &mut |index, seat, ending| {
            assert_eq!(ending, Ok(()));
            games[index] = (
                crate::Direction::spell(&seat.actions),
                seat.game.score(),
                seat.counters,
            );
        },
    );
    games
}

fn widest() -> InstructionSet {
    InstructionSet::available().pop().unwrap()
}

#[test]
fn the_worked_example_comes_out_exactly() {
    let position = Position {
        board: "4,4,8,0/2,0,8,16/2,0,0,0/0,0,0,0".parse().unwrap(),
        key: 0,
    };
    let means = [732.0 / 15.0, 732.0 / 15.0, 624.0 / 17.0, 416.0 / 15.0];
    for order in ["layered", "best-first"] {
        for (propagation, values, best) in [
            ("max", [60.0, 60.0, 60.0, 56.0], 0b0111),
            ("avg", means, 0b0011),
        ] {
            let params = format!("depth=3,spawn=none,order={order},propagation={propagation}");
            let counters = Some(Counters {
                generated: 84,
                expanded: 63,
            });
            let expected = Appraisal {
                values: values.map(Some),
                best,
                counters,
                source: None,
            };
            assert_eq!(appraisals(&params, widest(), &[position]), [expected]);
        }
    }
}

#[test]
fn means_too_close_for_floating_point_do_not_tie() {
    let tally = |nodes: u32| Tally {
        inner: 0,
        leaves: nodes,
        best: 0,
        total: 60_000 * u64::from(nodes) + 4,
    };
    let tallies = [
        tally(5_000_001),
        tally(5_000_000),
        Tally::default(),
        Tally::default(),
    ];
    let appraisal = tally::appraise(&tallies, Propagation::Avg);
    assert_eq!(appraisal.values[0], appraisal.values[1]);
    assert_eq!(appraisal.best, 0b0010);
}

#[test]
fn max_and_avg_play_alike_at_depths_0_and_1() {
    let play = |depth, how| {
        games(
            &format!("depth={depth},propagation={how}"),
            widest(),
            &[1, 2, 3],
        )
    };
    assert_eq!(play(0, "max"), play(0, "avg"));
    assert_eq!(play(1, "max"), play(1, "avg"));
    assert_ne!(play(2, "max"), play(2, "avg"));
}

#[test]
fn random_play_matches_the_published_figures() {
    let games = games("depth=0", widest(), &(0..10_000).collect::<Vec<_>>());
    let score = games
        .iter()
        .map(|(_, score, ..)| *score as f64)
        .sum::<f64>()
        / 1e4;
    let moves = games
        .iter()
        .map(|(moves, ..)| moves.len() as f64)
        .sum::<f64>()
        / 1e4;
    // Four standard errors, from deviations of 535 points and 38 moves.
    assert!((score - 1094.67).abs() < 21.4, "{score}");
    assert!((moves - 118.37).abs() < 1.52, "{moves}");
}

#[test]
fn every_engine_plays_the_same_games() {
    let seeds: Vec<u64> = (0..18).chain([1 << 32, MAX_SEED]).collect();
    for tree in [
        "depth=2,propagation=avg",
        "depth=3,spawn=none",
        "depth=4,propagation=avg",
    ] {
        let expected = games(&format!("{tree},order=best-first"), widest(), &seeds);
        for instructions in InstructionSet::available() {
            assert!(
                games(tree, instructions, &seeds) == expected,
                "{tree} on {instructions:?}"
            );
        }
    }
}

#[test]
fn deep_trees_overflow_no_lane() {
    let board: Board = "4096,2048,1024,512/32,64,128,256/16,8,4,4/0,0,0,0"
        .parse()
        .unwrap();
    let position = [Position { board, key: 9 }];
    assert!(
        Layered::new(
            Tree {
                depth: 11,
                spawns: true
            },
            widest()
        )
        .is_exact_on(board)
    );
    let expected = appraisals(
        "depth=11,propagation=avg,order=best-first",
        widest(),
        &position,
    );
    for instructions in InstructionSet::available() {
        assert_eq!(
            appraisals("depth=11,propagation=avg", instructions, &position),
            expected
        );
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn layered_equals_best_first(
        positions in prop::collection::vec((boards(), any::<u64>()), 1..40),
        params in "depth=[1-6],propagation=(max|avg),spawn=(sampled|none)",
    ) {
        let position = |(board, key)| Position { board, key };
        let positions: Vec<_> = positions.into_iter().map(position).collect();
        let expected = appraisals(&format!("{params},order=best-first"), widest(), &positions);
        for instructions in InstructionSet::available() {
            let found = appraisals(&params, instructions, &positions);
            prop_assert_eq!(&found, &expected, "{:?}", instructions);
        }
    }
}
