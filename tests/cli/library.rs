use harness::slider::{Answer, Puzzle};
use harness::{
    Context, Description, Direction, Experiment, Outcome, RunOptions, Solvers, Stop, slider,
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
    let outcomes = Vec::from_iter(results.slider().iter().map(|row| row.outcome));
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
    let is_reused = Vec::from_iter(
        again
            .slider()
            .iter()
            .zip(results.slider())
            .map(|(new, old)| new == old),
    );
    assert_eq!(is_reused, [true, false, true, false, true, false]);

    options.cancel.cancel();
    assert!(matches!(
        experiment.run(&options),
        Err(harness::Error::Interrupted)
    ));
}
