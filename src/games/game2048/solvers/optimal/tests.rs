use rand_mt::Mt64;

use super::*;
use crate::games::game2048::Game;
use crate::games::game2048::rules::game::Setup;
use crate::stats::Summary;
use crate::stats::tuner::random::normal;

fn solved(size: &str) -> Solution {
    solve::solve(size.parse().unwrap(), &|| {})
}

/// A solution without any layer searches to the end of the game, by the plain rules.
#[test]
fn every_value_is_that_of_a_plain_search_to_the_end() {
    for size in ["2x2", "2x3"] {
        let solution = solved(size);
        let plain = Solution {
            layers: Vec::new(),
            ..solution
        };
        let mut known = Searched::default();
        let first = Game::of(Setup {
            seed: 1,
            size: solution.size,
        })
        .board();
        plain.appraise_with(first, &mut known).unwrap();
        assert!(known.len() > solution.afterstate_count());
        for (board, value) in known {
            assert!(
                (solution.look_up(board).unwrap() - value).abs() < 1e-4,
                "{board}"
            );
        }
    }
}

/// From Yamashita, Kaneko and Nakayashiki, "Strongly solving 2048 on 3×3". `.ci/run` checks 3×3.
#[test]
fn the_counts_and_scores_are_the_published_ones() {
    for (size, states, afterstates, optimum) in [
        ("2x2", 110, 67, "66.9641"),
        ("2x3", 21_752, 14_883, "480.2583"),
        ("2x4", 4_980_767, 3_406_686, "2641.8730"),
    ] {
        let solution = solved(size);
        assert_eq!(
            (solution.state_count, solution.afterstate_count()),
            (states, afterstates)
        );
        assert_eq!(format!("{:.4}", solution.optimum), optimum);
    }
}

#[test]
fn a_file_is_read_only_if_every_byte_is_as_written() {
    let (solution, folder) = (solved("2x2"), tempfile::tempdir().unwrap());
    let path = folder.path().join("values");
    file::write(&path, &solution).unwrap();
    assert_eq!(file::read(&path, solution.size).as_ref(), Some(&solution));
    assert_eq!(file::read(&path, "2x3".parse().unwrap()), None);
    let bytes = std::fs::read(&path).unwrap();
    for place in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[place] ^= 0x40;
        for contents in [&damaged[..], &bytes[..place]] {
            std::fs::write(&path, contents).unwrap();
            assert_eq!(file::read(&path, solution.size), None, "{place}");
        }
    }
}

/// The scores and regrets of a player that sees each move's value with some noise.
fn noisy_games(solution: &Solution, noise: f64) -> [Summary; 2] {
    let mut random = Mt64::new(1);
    let (mut scores, mut regrets) = (Vec::new(), Vec::new());
    for seed in 0..4000 {
        let mut game = Game::of(Setup {
            seed,
            size: solution.size,
        });
        let mut regret = 0.0;
        while !game.board().is_dead() {
            let values = solution.appraise(game.board()).unwrap();
            let seen =
                values.map(|value| value.map_or(f64::MIN, |own| own + noise * normal(&mut random)));
            let by_seen =
                |&a: &Direction, &b: &Direction| seen[a as usize].total_cmp(&seen[b as usize]);
            let played = Direction::ALL.into_iter().max_by(by_seen).unwrap();
            regret += solution.regret(game.board(), played).0;
            game.play(played);
        }
        scores.push(game.score() as f64);
        regrets.push(regret);
    }
    [scores, regrets].map(|values| Summary::of(values).unwrap())
}

#[test]
fn regret_tells_a_good_players_mean_without_bias_and_from_far_fewer_games() {
    let solution = solved("2x3");
    for noise in [2.0, 5.0] {
        let [score, regret] = noisy_games(&solution, noise);
        let interval = score.interval().unwrap();
        let reach = interval.high - score.mean;
        assert!((solution.optimum - regret.mean - score.mean).abs() < 1.5 * reach);
        let saving = (score.sd.unwrap() / regret.sd.unwrap()).powi(2);
        assert!(regret.mean > 1.0 && saving > 10.0, "{regret:?} {saving}");
    }
}
