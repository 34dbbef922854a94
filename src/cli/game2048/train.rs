//! `harness 2048 train`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ArgGroup, value_parser};

use crate::cli::args::{seeds, threads};
use crate::cli::console::say;
use crate::cli::progress::Meter;
use crate::cli::{interrupt, setup};
use crate::files::{self, Staged};
use crate::games::game2048::report::learning_curve;
use crate::games::game2048::solvers::ntuple::{CurvePoint, Goal, Training, Weights};
use crate::report::numbers::number;
use crate::words::counted;
use crate::{Error, Result, runner};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("goal").required(true))]
pub struct Train {
    /// The weights file; the learning curve goes to FILE.svg
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Play this many games
    #[arg(long, value_name = "N", group = "goal", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Play for this long
    #[arg(long, value_name = "N", group = "goal", value_parser = duration)]
    seconds: Option<Duration>,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = threads())]
    jobs: Option<usize>,
    /// Chooses the training games
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = seeds())]
    seed: u64,
    /// Go on from the weights in FILE
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    match text.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(duration)) if !duration.is_zero() => Ok(duration),
        _ => Err("give a number of seconds above 0"),
    }
}

pub fn train(args: Train) -> Result<()> {
    const CURE: &str = "--resume goes on from it, and --force replaces it";
    const FAREWELL: &str = "Interrupted. The weights are saved; add --resume to go on from them.";
    let path = &args.output;
    setup::check_new_file(path, args.force || args.resume, CURE)?;
    let mut weights = if args.resume {
        Weights::load(path)?
    } else {
        Weights::untrained()?
    };
    Staged::remove_leftovers(files::folder_of(path));
    // An hour of training must not be what finds out that the folder cannot be written to.
    Staged::new(path, |_| Ok(()))?;

    let cancel = interrupt::catch(None, Some(FAREWELL))?;
    let training = Training {
        goal: match args.games {
            Some(games) => Goal::Games(games),
            None => Goal::Time(args.seconds.unwrap_or_default()),
        },
        threads: runner::thread_count(args.jobs),
        seed: args.seed,
    };
    let mut meter = Meter::new();
    training.run(&mut weights, &cancel, |share, latest| {
        meter.show(share, &status(latest))
    });
    drop(meter);
    save(&weights, path)?;
    if cancel.is_cancelled() {
        return Err(Error::Interrupted);
    }
    Ok(())
}

fn save(weights: &Weights, path: &Path) -> Result<()> {
    weights.save(path)?;
    let status = weights.curve.last().map_or("no games".into(), status);
    say(format!("Weights: {} ({status})", path.display()))?;
    if let Some(svg) = learning_curve::draw(&weights.curve)? {
        let plot = path.with_added_extension("svg");
        files::write(&plot, svg)?;
        say(format!("Curve:   {}", plot.display()))?;
    }
    Ok(())
}

fn status(point: &CurvePoint) -> String {
    let games = counted(point.games as usize, "game");
    format!("{games}, lately scoring {}", number(point.mean_score))
}
