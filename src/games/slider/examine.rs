//! What `harness eval` tries on a Tile-Slider bot before it plays.

use super::dataset::NamedPuzzle;
use super::protocols::Bot;
use super::{Puzzle, Slider, recipe};
use crate::experiment::Variant;
use crate::experiment::evaluation::{
    Diagnosis, Evaluable, Evaluation, Examination, Probe, describe_failure,
};
use crate::external::{Life, Start};
use crate::search::ActionOrder;
use crate::words::excerpt;
use crate::{Cancel, Direction};

const EVALUATION: Evaluation = Evaluation {
    settings: |runs, seed| {
        let seed = seed.unwrap_or(recipe::DEFAULT_SEED);
        format!("dataset: {{ generate: {{ count: {runs}, seed: {seed} }} }}")
    },
    limits: "limits: { seconds: 5 }\n",
    rivals: "\
- solver: [bfs, greedy, beam]
  limits: { states: 200000 }
- solver: bidirectional",
    quick_rivals: "- solver: bidirectional",
    sized_rivals: "",
};

/// Any search solves these, and between them they need each direction.
const PUZZLES: [&str; 5] = [
    "3 3\n...\n...\n...\n1\n1 1 0 1",
    "3 3\n...\n...\n...\n1\n1 1 2 1",
    "3 3\n...\n...\n...\n1\n1 1 1 0",
    "3 3\n...\n...\n...\n1\n1 1 1 2",
    "4 4\n...#\n#...\n..#.\n.#.#\n2\n0 0 1 2\n3 0 2 1",
];

impl Evaluable for Slider {
    const EVALUATION: Evaluation = EVALUATION;

    fn examine(variant: &Variant<Self>, _: &Self::Input, cancel: &Cancel) -> Examination {
        let program = variant.program.clone().expect("a bot is a program");
        let bot = Bot::new(program, &variant.spec.options);
        let mut examination = Examination::default();
        examination.fault = check(
            &bot,
            Start::new(variant.spec.limits, cancel),
            &mut examination,
        )
        .err();
        examination
    }
}

fn check(bot: &Bot, start: Start, examination: &mut Examination) -> Result<(), String> {
    if bot.program.life != Life::OneTrial {
        bot.program.check_flushing("", start)?;
    }
    let puzzles = PUZZLES.map(|text| text.parse::<Puzzle>().expect("these are puzzles"));
    let mut probes = Vec::new();
    for puzzle in &puzzles {
        probes.push(Probe {
            answer: ask(bot, puzzle, start)?,
            accepts: Box::new(|moves| puzzle.is_solved_by(moves)),
        });
    }
    match Diagnosis::of(&probes, bot.actions) {
        Diagnosis::Fine => {}
        Diagnosis::Needs(order) => examination.actions = Some(order),
        Diagnosis::Misread(advice) => return Err(advice),
        Diagnosis::Wrong { count, first } => examination.warnings.push(format!(
            "It does not solve {count} of {} tiny puzzles. It answers `{}` to this one:\n{}",
            puzzles.len(),
            excerpt(probes[first].answer.trim()),
            puzzles[first]
        )),
    }
    Ok(())
}

/// Fails unless the answer is one, in some order of actions.
fn ask(bot: &Bot, puzzle: &Puzzle, start: Start) -> Result<String, String> {
    let reader = Bot {
        program: bot.program.clone(),
        actions: Some(ActionOrder(Direction::ALL)),
    };
    let (reply, observed) = bot.ask(&NamedPuzzle::new(String::new(), puzzle.clone()), start);
    let answer = reply.and_then(|reply| reader.read_answer(&reply.answer).and(Ok(reply.answer)));
    answer.map_err(|stop| describe_failure(stop, observed))
}
