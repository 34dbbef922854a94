//! `harness 2048 hint` and `train`.

pub mod assignment;

use std::time::Duration;

use super::report::learning_curve;
use crate::cli::console::{self, say};
use crate::cli::progress::Meter;
use crate::cli::{Passed, args, interrupt, setup};
use crate::files::{self, Staged};
use crate::games::game2048::play::{Appraisal, Position};
use crate::games::game2048::solvers::ntuple::{self, Goal, Weights};
use crate::games::game2048::{Board, solvers};
use crate::report::Table;
use crate::report::numbers::number;
use crate::words::counted;
use crate::{Context, Direction, Error, Result, RunOptions};

pub fn hint(args: args::Hint) -> Result<Passed> {
    interrupt::catch(Some(Duration::ZERO), None)?;
    let board: Board = args.board.join(" ").parse()?;
    let (mut player, _) = args
        .solver
        .parse()
        .and_then(|label| solvers::player(&label))
        .map_err(|cause| Error::Input(format!("--solver: {cause}")))?;
    let appraisal = match board.is_dead() {
        true => Appraisal::default(),
        // A fixed key gives the same hint every time.
        false => player
            .appraise(Position { board, key: 0 }, &mut Context::default())
            .map_err(|stop| Error::Failed(stop.to_string()))?,
    };
    let mut values = Vec::from_iter(
        Direction::ALL
            .into_iter()
            .zip(appraisal.values)
            .filter_map(|(direction, value)| Some((direction, value?))),
    );
    values.sort_by(|a, b| b.1.total_cmp(&a.1));
    let choice = appraisal.choice(0);
    if args.json {
        let entries = Vec::from_iter(
            values
                .iter()
                .map(|(direction, value)| format!("\"{direction}\": {value}")),
        );
        let choice = choice.map_or("null".into(), |direction| format!("\"{direction}\""));
        say(format!(
            "{{\"move\": {choice}, \"values\": {{{}}}}}",
            entries.join(", ")
        ))?;
    } else if let Some(choice) = choice {
        let show = |value: f64| {
            if value.fract() == 0.0 {
                value.to_string()
            } else {
                format!("{value:.2}")
            }
        };
        console::print(
            Table::of(&values)
                .text("Move", |row| row.0)
                .number("Value", |row| show(row.1))
                .build()
                .text(),
        )?;
        say(format!("\nPlay {choice}, says {}.", args.solver))?;
    } else {
        say("No move is legal: the game is over.")?;
    }
    Ok(true)
}

pub fn train(args: args::Train) -> Result<Passed> {
    let path = &args.output;
    setup::check_new_file(
        path,
        args.force || args.resume,
        "--resume goes on from it, and --force replaces it",
    )?;
    let mut weights = if args.resume {
        Weights::load(path)?
    } else {
        Weights::untrained()?
    };
    // An hour of training must not be what finds out that the folder cannot be written to.
    Staged::new(path, |_| Ok(()))?;
    let cancel = interrupt::catch(
        None,
        Some("Interrupted. The weights are saved; add --resume to go on from them."),
    )?;
    let goal = args
        .games
        .map_or(Goal::Time(args.seconds.unwrap_or_default()), Goal::Games);
    let threads = RunOptions {
        jobs: args.jobs,
        ..RunOptions::default()
    }
    .threads();

    let status = |point: &ntuple::CurvePoint| {
        format!(
            "{}, lately scoring {}",
            counted(point.games as usize, "game"),
            number(point.mean_score)
        )
    };
    let mut meter = Meter::new();
    ntuple::train(
        &mut weights,
        goal,
        (threads, args.seed),
        &cancel,
        |share, latest| meter.show(share, &status(latest)),
    );
    drop(meter);
    weights.save(path)?;
    say(format!(
        "Weights: {} ({})",
        path.display(),
        weights.curve.last().map_or("no games".into(), status)
    ))?;
    if let Some(svg) = learning_curve::draw(&weights.curve)? {
        let plot = path.with_added_extension("svg");
        files::write(&plot, svg)?;
        say(format!("Curve:   {}", plot.display()))?;
    }
    if cancel.is_cancelled() {
        Err(Error::Interrupted)
    } else {
        Ok(true)
    }
}
