use std::collections::{HashMap, VecDeque};

use proptest::prelude::*;

use super::distances::Distances;
use super::*;
use crate::Direction;
use crate::games::slider::Cell;
use crate::games::slider::recipe::{self, Recipe};
use crate::games::slider::rules::puzzle::tests::{coloured_puzzles, puzzles};
use crate::search::{Cancel, Limits};
use crate::testing::seeded;

/// The shortest length by the plain rules, trying all four moves everywhere.
fn shortest(puzzle: &Puzzle) -> Option<usize> {
    let mut depths = HashMap::from([(puzzle.sources.clone(), 0)]);
    let mut queue = VecDeque::from([puzzle.sources.clone()]);
    while let Some(tiles) = queue.pop_front() {
        if puzzle.astray(&tiles) == 0 {
            return Some(depths[&tiles]);
        }
        for direction in Direction::ALL {
            let mut next = tiles.clone();
            puzzle.slide(&mut next, direction);
            if !depths.contains_key(&next) {
                depths.insert(next.clone(), depths[&tiles] + 1);
                queue.push_back(next);
            }
        }
    }
    None
}

fn limited(states: u64) -> Context {
    Context::new(
        Limits {
            states: Some(states),
            ..Limits::default()
        },
        &Cancel::default(),
    )
}

fn with_defaults() -> impl Iterator<Item = (String, Box<dyn Solver>)> {
    all().into_iter().map(|(about, make)| {
        (
            about.name.clone(),
            make(&about.resolve(&Default::default()).unwrap()),
        )
    })
}

fn check_against(puzzle: &Puzzle, shortest: Option<usize>) {
    for (name, mut solver) in with_defaults() {
        let mut context = if name == "idastar" {
            limited(20_000)
        } else {
            Context::default()
        };
        match solver.solve(puzzle, &mut context) {
            Ok(Answer::Solved(moves)) => {
                assert!(puzzle.is_solved_by(&moves), "{name}\n{puzzle}");
                assert!(
                    !solver.is_optimal() || Some(moves.len()) == shortest,
                    "{name}\n{puzzle}"
                );
            }
            Ok(Answer::Unsolvable) => assert_eq!(shortest, None, "{name}\n{puzzle}"),
            undecided => assert!(
                name == "idastar" || name == "beam",
                "{name}: {undecided:?}\n{puzzle}"
            ),
        }
    }
}

fn slides_as_the_plain_rules<S: State>(puzzle: &Puzzle) -> bool {
    let space = Space::<S>::new(puzzle);
    Direction::ALL.into_iter().all(|direction| {
        let mut tiles = puzzle.sources.clone();
        puzzle.slide(&mut tiles, direction);
        let slid = space.slide(space.start, direction as usize / 2)[direction as usize % 2];
        tiles
            .iter()
            .enumerate()
            .all(|(tile, cell)| slid.cell(tile) as usize == cell.row * puzzle.cols + cell.col)
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn table_moves_equal_the_plain_rules(puzzle in puzzles()) {
        prop_assert!(slides_as_the_plain_rules::<Wide>(&puzzle));
        prop_assert!(slides_as_the_plain_rules::<Short>(&puzzle));
        prop_assert!(puzzle.sources.len() != 3 || slides_as_the_plain_rules::<Packed<3>>(&puzzle));
        prop_assert!(puzzle.sources.len() != 5 || slides_as_the_plain_rules::<Packed<5>>(&puzzle));
    }

    /// The tiles keep to a few lines, so that they share lanes.
    #[test]
    fn packed_moves_equal_the_plain_rules_on_the_largest_grid(
        mut places in prop::sample::subsequence((0..16).collect::<Vec<_>>(), 2..=5),
        swapped in any::<prop::sample::Index>(),
        walls in prop::collection::vec((0..4usize, 1..31usize), 0..4),
    ) {
        const LINES: [usize; 4] = [0, 31, 32, 63];
        let cell = |place: usize| Cell { row: LINES[place / 4], col: LINES[place % 4] };
        let swapped = swapped.index(places.len());
        places.swap(0, swapped);
        let tiles: Vec<_> = places.into_iter().map(|place| (cell(place), cell(15 - place))).collect();
        let walls: Vec<_> = walls.into_iter().map(|(line, row)| Cell { row, col: LINES[line] }).collect();
        let puzzle = Puzzle::new(64, 64, &walls, &tiles).unwrap();
        let slides_alike = match tiles.len() {
            2 => slides_as_the_plain_rules::<Packed<2>>,
            3 => slides_as_the_plain_rules::<Packed<3>>,
            4 => slides_as_the_plain_rules::<Packed<4>>,
            _ => slides_as_the_plain_rules::<Packed<5>>,
        };
        prop_assert!(slides_alike(&puzzle));
    }

    #[test]
    fn no_strategy_contradicts_the_plain_search(puzzle in puzzles()) {
        check_against(&puzzle, shortest(&puzzle));
    }

    #[test]
    fn nor_does_any_with_colours(puzzle in coloured_puzzles()) {
        check_against(&puzzle, shortest(&puzzle));
    }

    #[test]
    fn the_largest_distance_never_overestimates(puzzle in coloured_puzzles()) {
        if let Some(shortest) = shortest(&puzzle) {
            let space = Space::<Wide>::new(&puzzle);
            prop_assert!(Distances::new(&space).largest(space.start).unwrap() as usize <= shortest);
        }
    }
}

/// These are large enough for long endings, which the small random puzzles seldom need.
#[test]
fn strategies_agree_on_puzzles_of_the_recipe() {
    let mut compared = 0;
    for named in recipe::generate(150, 7) {
        if let Ok(Answer::Solved(moves)) =
            Fitted(bfs::Bfs).solve(&named.puzzle, &mut limited(100_000))
        {
            check_against(&named.puzzle, Some(moves.len()));
            compared += 1;
        }
    }
    assert!(compared > 100);
}

fn with_colours(colours: &[usize], tiles: &[usize], count: usize) -> impl Iterator<Item = Puzzle> {
    let recipe = Recipe {
        sizes: vec![9, 14],
        tiles: tiles.into(),
        colours: colours.into(),
        ..Recipe::default()
    };
    recipe.generate(count, 3).map(|named| named.puzzle)
}

#[test]
fn strategies_agree_on_larger_puzzles_with_colours_and_swapped_tiles_count_once() {
    let (mut compared, mut merged) = (0, 0);
    for puzzle in with_colours(&[1, 2, 16], &[3, 4, 6, 7], 90) {
        if Fitted(bfs::Bfs).solve(&puzzle, &mut limited(3000)).is_ok() {
            check_against(&puzzle, shortest(&puzzle));
            compared += 1;
        }
        let mut swapped = puzzle.clone();
        if let Some(twin) = puzzle
            .colours
            .iter()
            .rposition(|&colour| colour == 0)
            .filter(|&twin| twin > 0)
        {
            swapped.sources.swap(0, twin);
            assert!(Space::<Wide>::new(&swapped).start == Space::new(&puzzle).start);
            merged += 1;
        }
    }
    assert!(compared > 30 && merged > 30, "{compared} {merged}");
}

#[test]
fn with_too_few_states_for_a_proof_anytime_answers_and_its_bound_holds() {
    let mut unproven = 0;
    for puzzle in with_colours(&[2, 16], &[5, 6], 40) {
        let proof = Fitted(bidirectional::Bidirectional).solve(&puzzle, &mut limited(300_000));
        let Ok(Answer::Solved(best)) = proof else {
            continue;
        };
        let (mut anytime, mut context) = (solver(anytime::Anytime::default()), limited(5000));
        let Ok(Answer::Solved(moves)) = anytime.solve(&puzzle, &mut context) else {
            continue;
        };
        let bound = context
            .metrics
            .means()
            .get(LOWER_BOUND)
            .copied()
            .unwrap_or(0.0) as usize;
        assert!(
            puzzle.is_solved_by(&moves) && bound <= best.len(),
            "{puzzle}"
        );
        assert_eq!(anytime.is_optimal(), bound == moves.len(), "{puzzle}");
        unproven += usize::from(bound < moves.len());
    }
    assert!(unproven >= 3, "{unproven}");
}

#[test]
fn the_largest_grid_with_the_most_tiles_is_solved() {
    let sources: Vec<Cell> = (0..16)
        .map(|tile| Cell {
            row: 30 * tile + 7,
            col: 500 - 31 * (tile / 2),
        })
        .collect();
    let free = (0..512 * 512).map(|cell| cell % 977 != 0).collect();
    let mut puzzle = Puzzle {
        rows: 512,
        cols: 512,
        free,
        destinations: Vec::new(),
        sources: sources.clone(),
        colours: (0..16).collect(),
    };
    let mut tiles = sources;
    Direction::parse_all("DLURDL")
        .unwrap()
        .into_iter()
        .for_each(|direction| puzzle.slide(&mut tiles, direction));
    puzzle.destinations = tiles;
    for (name, mut solver) in with_defaults().filter(|(_, solver)| solver.is_optimal()) {
        let Ok(Answer::Solved(moves)) = solver.solve(&puzzle, &mut Context::default()) else {
            panic!("{name} failed")
        };
        assert!(
            puzzle.is_solved_by(&moves) && Some(moves.len()) == shortest(&puzzle),
            "{name}"
        );
    }
}

#[test]
fn limits_and_cancelling_stop_every_strategy() {
    let is_hard = |puzzle: &Puzzle| {
        Fitted(bfs::Bfs)
            .solve(puzzle, &mut limited(200_000))
            .is_err()
    };
    let puzzle = recipe::generate(200, 7)
        .map(|named| named.puzzle)
        .find(is_hard)
        .unwrap();
    let cancel = Cancel::default();
    cancel.cancel();
    for (name, mut solver) in with_defaults() {
        let mut context = limited(20);
        let answer = solver.solve(&puzzle, &mut context);
        // Its endings alone may reach the start.
        let has_answer_anyway = name == "anytime" && answer.is_ok() && !solver.is_optimal();
        assert!(
            answer == Err(Stop::StateLimit) || has_answer_anyway,
            "{name}"
        );
        let searches = if name == "anytime" { 5 } else { 1 };
        assert!(
            context.counters.unwrap().expanded <= 20 * searches,
            "{name}"
        );
        assert_eq!(
            solver.solve(&puzzle, &mut Context::new(Limits::default(), &cancel)),
            Err(Stop::Cancelled),
            "{name}"
        );
    }
}

/// The endings' sets admit nearly every state of it, and it has no solution.
const CROWDED: &str = "6 6\n......\n..#...\n#.##..\n......\n..##..\n.#..#.\n\
    4\n2 4 1 5\n1 0 4 0\n0 0 4 1\n0 2 5 0\n";

#[test]
fn bidirectional_does_no_more_than_a_few_times_the_work_of_bfs_or_of_its_limit() {
    let puzzle: Puzzle = CROWDED.parse().unwrap();
    let work = |mut solver: Box<dyn Solver>, states| {
        let mut context = Context::new(
            Limits {
                states,
                seconds: Some(60.0),
                ..Limits::default()
            },
            &Cancel::default(),
        );
        let answer = solver.solve(&puzzle, &mut context);
        (answer, context.counters.unwrap().expanded)
    };
    let (_, of_bfs) = work(solver(bfs::Bfs), None);
    let (answer, expanded) = work(solver(bidirectional::Bidirectional), None);
    assert_eq!(answer, Ok(Answer::Unsolvable));
    assert!(expanded < 2 * of_bfs, "{expanded} against {of_bfs}");
    for states in [100, 1000] {
        let (answer, expanded) = work(solver(bidirectional::Bidirectional), Some(states));
        assert_eq!(answer, Err(Stop::StateLimit));
        assert!(expanded <= 3 * states);
    }
}
