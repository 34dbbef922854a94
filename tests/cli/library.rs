use harness::slider::{Answer, Puzzle};
use harness::{
    Context, Description, Direction, Experiment, Outcome, Param, RunOptions, Solvers, Stop, slider,
};

use crate::sandbox::*;

/// Panics on a puzzle of one row, and gives the others the same moves.
struct Fixed(Vec<Direction>);

impl slider::Solver for Fixed {
    fn solve(&mut self, puzzle: &Puzzle, _: &mut Context) -> Result<Answer, Stop> {
        assert!(puzzle.rows() > 1, "too flat");
        Ok(Answer::Solved(self.0.clone()))
    }
}

#[test]
fn a_panic_costs_one_row_and_every_answer_is_replayed() {
    use Direction::{Down, Right, Up};
    let sandbox =
        Sandbox::with("slider: { dataset: p, solvers: [{ solver: [long, right, wrong] }] }");
    sandbox.write("p/a.txt", PUZZLE);
    sandbox.write("p/b.txt", "1 2\n..\n1\n0 0 0 1\n");
    let answers = [
        ("long", [vec![Up; 999], vec![Right, Down]].concat()),
        ("right", vec![Up, Right, Down]),
        ("wrong", vec![Up]),
    ];
    let solvers = answers
        .into_iter()
        .fold(Solvers::built_in(), |solvers, (name, moves)| {
            solvers.with_slider(Description::new(name, ""), move |_| Fixed(moves.clone()))
        });
    let mut options = RunOptions::default();
    options.results = Some(sandbox.path("rows"));
    let experiment = Experiment::load(sandbox.path("e.yaml"), &solvers).unwrap();
    let results = experiment.run(&options).unwrap();
    let outcomes: Vec<_> = results.slider().iter().map(|row| row.outcome).collect();
    assert_eq!(
        outcomes,
        [
            Outcome::TooLong,
            Outcome::Error,
            Outcome::Solved,
            Outcome::Error,
            Outcome::Invalid,
            Outcome::Error
        ]
    );
    assert_eq!(
        results.slider()[1].detail.as_deref(),
        Some("the solver panicked: too flat")
    );
    assert_eq!(sandbox.results("rows").slider(), results.slider());

    let again = experiment.run(&options).unwrap();
    let is_reused: Vec<_> = again
        .slider()
        .iter()
        .zip(results.slider())
        .map(|(new, old)| new == old)
        .collect();
    assert_eq!(is_reused, [true, false, true, false, true, false]);

    options.cancel.cancel();
    assert!(matches!(
        experiment.run(&options),
        Err(harness::Error::Interrupted)
    ));
}

/// Takes longer than any limit below, and never looks at the clock.
#[derive(Clone)]
struct Dawdler(Vec<Direction>);

impl slider::Solver for Dawdler {
    fn solve(&mut self, _: &Puzzle, _: &mut Context) -> Result<Answer, Stop> {
        std::thread::sleep(std::time::Duration::from_millis(30));
        Ok(Answer::Solved(self.0.clone()))
    }
}

fn run_dawdler(sandbox: &Sandbox) -> harness::Result<harness::Row<harness::SliderRecord>> {
    let about = Description::new("dawdler", "").param(Param::file("moves"));
    let solvers = Solvers::built_in().with_loaded_slider(about, |params| {
        let text = std::fs::read_to_string(params.path("moves")).unwrap();
        let moves: Option<_> = text.chars().map(Direction::from_letter).collect();
        moves.map(Dawdler).ok_or("those are no moves")
    });
    let mut options = RunOptions::default();
    options.results = Some(sandbox.path("rows"));
    sandbox.write("p.txt", PUZZLE);
    let results = Experiment::load(sandbox.path("e.yaml"), &solvers)?.run(&options)?;
    Ok(results.slider()[0].clone())
}

#[test]
fn a_solver_goes_stale_with_its_file_and_may_fail_to_load() {
    let sandbox =
        Sandbox::with("slider:\n  dataset: p.txt\n  solvers: [{ solver: dawdler, moves: m }]");
    let refusal = || run_dawdler(&sandbox).unwrap_err().to_string();
    assert!(refusal().contains("e.yaml:3: cannot read `m`"));
    sandbox.write("m", "?");
    assert!(refusal().ends_with("e.yaml:3: dawdler cannot load: those are no moves"));

    sandbox.write("m", "URD");
    let first = run_dawdler(&sandbox).unwrap();
    assert_eq!(run_dawdler(&sandbox).unwrap(), first);
    sandbox.write("m", "UURD");
    assert_eq!(
        (
            first.game.length,
            run_dawdler(&sandbox).unwrap().game.length
        ),
        (Some(3), Some(4))
    );
}

#[test]
fn a_late_answer_is_out_of_time() {
    let sandbox = Sandbox::with(
        "slider: { dataset: p.txt, limits: { seconds: 0.01 },
           solvers: [{ solver: dawdler, moves: m }] }",
    );
    sandbox.write("m", "URD");
    let row = run_dawdler(&sandbox).unwrap();
    assert_eq!((row.outcome, row.game.length), (Outcome::TimeLimit, None));
}
