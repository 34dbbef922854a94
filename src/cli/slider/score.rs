//! `harness slider score`.

use std::path::PathBuf;

use crate::Result;
use crate::cli::Passed;
use crate::cli::console::{self, say};
use crate::games::slider::scoring::{self, Scorecard};
use crate::games::slider::{dataset, submission};
use crate::words::{counted, grouped};

#[derive(clap::Args)]
pub struct Score {
    /// A folder, a zip or one puzzle file
    dataset: PathBuf,
    /// A CSV file with the columns filename and moves
    submission: PathBuf,
    /// The cost of a puzzle without a right solution
    #[arg(long, value_name = "N", default_value_t = scoring::DEFAULT_PENALTY)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=scoring::MAX_PENALTY))]
    penalty: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn score(args: Score) -> Result<Passed> {
    let rows = submission::read(&args.submission)?;
    let puzzles = dataset::load(&args.dataset)?;
    let file = args.submission.display().to_string();
    let scorecard = scoring::judge(&puzzles, &rows, args.penalty, &file)?;
    if args.json {
        console::say_json(&scorecard)?;
    } else {
        print(&scorecard, &file)?;
    }
    Ok(scorecard.problems.is_empty())
}

fn print(scorecard: &Scorecard, file: &str) -> Result<()> {
    for problem in scorecard.problems.iter().chain(&scorecard.ignored) {
        let place = match problem.line {
            Some(line) => format!("{file}:{line}"),
            None => file.into(),
        };
        say(format!("{place}: {}: {}", problem.filename, problem.reason))?;
    }
    let puzzles = counted(scorecard.puzzles, "puzzle");
    say(format!(
        "Solved: {} of {puzzles}",
        grouped(scorecard.solved)
    ))?;
    say(format!("Score:  {}", grouped(scorecard.score)))
}
