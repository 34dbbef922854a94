//! A program that uses everything that release 44ffa37 exports. It may grow, but never changes.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use harness::Direction::{Down, Left, Right, Up};
use harness::game2048::{self, Board, Game};
use harness::slider::{self, Answer, Cell, Puzzle};
use harness::{
    Cancel, Context, Description, Direction, Error, Experiment, Game2048Record, Outcome, Param,
    Params, Results, Row, RunOptions, SliderRecord, Solvers, Stop,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::sandbox::{PUZZLE, Sandbox};

/// Compiles only if each type meets the bounds.
macro_rules! assert_bounds {
    ([$($type:ty),+]: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    }};
}

#[test]
fn types_keep_their_traits() {
    type GameRow = Row<Game2048Record>;
    type PuzzleRow = Row<SliderRecord>;
    assert_bounds!([Direction, Cell, Outcome]: Copy + Ord + Hash);
    assert_bounds!([Board]: Copy + Eq + Hash + Default);
    assert_bounds!([Puzzle, Answer, Stop]: Eq);
    assert_bounds!([Board, Puzzle]: std::str::FromStr<Err = Error>);
    assert_bounds!([Board, Puzzle, Direction, Outcome]: Display);
    assert_bounds!([Error, Stop]: std::error::Error + Send + Sync + UnwindSafe + RefUnwindSafe);
    assert_bounds!([Cancel, Context, RunOptions]: Default);
    assert_bounds!([Outcome, Params, GameRow, PuzzleRow, Game2048Record, SliderRecord]:
        Default + PartialEq + Serialize + DeserializeOwned);
    assert_bounds!([
        Answer, Board, Cancel, Cell, Context, Description, Direction, Game, GameRow, Outcome,
        Param, Params, Puzzle, PuzzleRow, RunOptions, Stop
    ]: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
    assert_bounds!([Results]: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
    assert_bounds!([Experiment, Solvers]: Send + Sync + Unpin);
    let _: fn(Solvers) -> ExitCode = harness::main;
}

#[test]
fn the_rules_keep_their_functions() -> harness::Result<()> {
    let board: Board = "2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0".parse()?;
    let (slid, points): (Board, u32) = board.slide(Left).unwrap();
    let tiles: [u32; 16] = slid.tiles();
    assert_eq!((tiles[0], slid.max_tile(), points), (4, 4, 4));
    assert_eq!(board.legal_moves().collect::<Vec<_>>(), [Down, Left, Right]);
    assert!(!board.is_dead());

    let mut game = Game::new(1);
    assert!(game.play(game.board().legal_moves().next().unwrap()));
    assert_eq!((game.moves(), game.score() % 4), (1u64, 0u64));

    let puzzle: Puzzle = PUZZLE.parse()?;
    let mut tiles: Vec<Cell> = puzzle.sources().to_vec();
    for direction in [Up, Right, Down] {
        puzzle.slide(&mut tiles, direction);
    }
    assert_eq!(tiles, puzzle.destinations());
    assert_eq!((puzzle.rows(), puzzle.cols()), (4usize, 4usize));
    assert!(!puzzle.is_free(Cell { row: 0, col: 3 }) && puzzle.is_solved_by(&[Up, Right, Down]));

    assert_eq!(Direction::ALL.map(Direction::letter), ['U', 'D', 'L', 'R']);
    assert_eq!(Direction::from_letter('r'), Some(Right));
    Ok(())
}

#[test]
fn enums_keep_their_variants() {
    use Outcome::*;
    let outcomes = [
        Finished,
        Solved,
        Unsolvable,
        GaveUp,
        StateLimit,
        TooLong,
        TimeLimit,
        Invalid,
        Outcome::Error,
    ];
    assert_eq!(
        outcomes.map(|outcome| outcome.to_string()).join(" "),
        "finished solved unsolvable gave_up state_limit too_long time_limit invalid error"
    );
    let text = || String::from("why");
    let stops = [
        Stop::TimeLimit,
        Stop::StateLimit,
        Stop::Cancelled,
        Stop::Invalid(text()),
        Stop::Error(text()),
    ];
    assert_eq!(
        stops.map(|stop| stop.to_string()).join(", "),
        "out of time, out of states, cancelled, why, why"
    );
    let errors = [
        harness::Error::Input(text()),
        harness::Error::Failed(text()),
        harness::Error::Interrupted,
    ];
    assert_eq!(
        errors.map(|error| error.to_string()),
        ["why", "why", "interrupted"]
    );
}

struct FirstLegal;

impl game2048::Solver for FirstLegal {
    fn choose(&mut self, board: Board, context: &mut Context) -> Result<Direction, Stop> {
        let _: u64 = context.key();
        context.check()?;
        context.count(4, 1);
        Ok(board.legal_moves().next().unwrap())
    }
}

struct Fixed(Answer);

impl Fixed {
    fn new(params: &Params) -> Self {
        assert_eq!(
            (params.integer("tries"), params.number("share")),
            (3i64, 0.5f64)
        );
        Self(match params.text("says") {
            "moves" => Answer::Solved(vec![Up, Right, Down]),
            "never" => Answer::Unsolvable,
            _ => Answer::GaveUp,
        })
    }
}

impl slider::Solver for Fixed {
    fn solve(&mut self, _: &Puzzle, context: &mut Context) -> Result<Answer, Stop> {
        assert_eq!(context.state_limit(), Some(77u64));
        Ok(self.0.clone())
    }

    fn is_optimal(&self) -> bool {
        true
    }
}

#[test]
fn own_solvers_run_and_their_rows_are_read() -> harness::Result<()> {
    let sandbox = Sandbox::with(
        "game2048: { runs: 1, seed: 5, solvers: [{ solver: first }] }\n\
         slider:\n  dataset: p.txt\n  limits: { states: 77 }\n  \
         solvers: [{ solver: fixed, tries: 3, says: [moves, never, pass] }]",
    );
    sandbox.write("p.txt", PUZZLE);
    let fixed = Description::new("fixed", "always says the same")
        .param(Param::integer("tries", 1, 1..=9).about("how often"))
        .param(Param::number("share", 0.5, 0.0..=1.0))
        .param(Param::choice("says", &["moves", "never", "pass"]));
    let solvers = Solvers::built_in()
        .with_game2048(Description::new("first", ""), |_: &Params| FirstLegal)
        .with_slider(fixed, Fixed::new);
    let experiment = Experiment::load(sandbox.path("e.yaml"), &solvers)?;

    let mut options = RunOptions::default();
    options.results = Some::<PathBuf>(sandbox.path("rows"));
    options.jobs = Some(1usize);
    options.fresh = true;
    options.retry = true;
    options.cancel = Cancel::default();
    experiment
        .run(&options)?
        .write_report(sandbox.path("report"))?;
    assert!(
        sandbox
            .read("report/README.md")
            .contains("fixed(says=never,tries=3)")
    );

    let results = Results::open(sandbox.path("rows"))?;
    check_game(&results.game2048()[0]);
    check_puzzles(results.slider());
    options.cancel.cancel();
    assert!(options.cancel.is_cancelled());
    Ok(())
}

fn check_game(row: &Row<Game2048Record>) {
    let texts: [&Arc<str>; 3] = [&row.variant, &row.solver, &row.params];
    assert_eq!(texts.map(|text| &**text), ["first", "first", "{}"]);
    assert_eq!(
        (row.outcome, &row.detail),
        (Outcome::Finished, &None::<Arc<str>>)
    );
    assert!(row.seconds > 0f64 && row.cpu_seconds >= 0f64);

    let Game2048Record {
        depth,
        propagation,
        seed,
        score,
        max_tile,
        moves,
        actions,
        ..
    } = &row.game;
    assert_eq!(
        (depth, propagation, *seed),
        (&None::<u64>, &None::<Arc<str>>, 5)
    );
    let mut game = Game::new(*seed);
    for letter in actions.as_ref().map(Arc::clone).unwrap().chars() {
        game.play(Direction::from_letter(letter).unwrap());
    }
    assert_eq!(
        (*score, *max_tile),
        (game.score(), u64::from(game.board().max_tile()))
    );
    assert_eq!([*moves, row.expanded], [Some(game.moves()); 2]);
    assert_eq!(row.generated, Some(4 * game.moves()));
}

fn check_puzzles(all: &[Row<SliderRecord>]) {
    let outcomes: Vec<_> = all.iter().map(|row| row.outcome).collect();
    assert_eq!(
        outcomes,
        [Outcome::Solved, Outcome::Unsolvable, Outcome::GaveUp]
    );
    let SliderRecord {
        filename,
        puzzle,
        rows,
        cols,
        tiles,
        moves,
        length,
        optimal,
        ..
    } = &all[0].game;
    assert_eq!((filename, puzzle.len()), (&Arc::from("p.txt"), 32));
    assert_eq!([*rows, *cols, *tiles], [4u64, 4, 2]);
    assert_eq!(
        (moves, *length, *optimal),
        (&Some(Arc::from("URD")), Some(3u64), true)
    );
}
