//! Arguments, the terminal and exit codes.

pub mod args;
mod compare;
pub mod console;
mod inspect;
pub mod interactive;
pub mod interrupt;
pub mod progress;
mod run;
pub mod screen;
pub mod setup;
mod submit;

use std::process::ExitCode;

use clap::Parser;

use self::args::{Arguments, Command, Game2048Command, SliderCommand};
use crate::games::game2048::commands::{self as game2048, assignment};
use crate::games::slider::commands as slider;
use crate::{Error, Result, Solvers};

/// Whether the work, and any check that it made, came out well.
pub type Passed = bool;

/// Runs the `harness` command line, with `solvers` as those that experiments can name.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     harness::main(harness::Solvers::built_in())
/// }
/// ```
pub fn main(solvers: Solvers) -> ExitCode {
    let command = Arguments::parse().command;
    // Past a limit on file size, a write should fail with a message rather than kill the process.
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    exit_code(match command {
        Command::Run(args) => run::run(args, &solvers),
        Command::Report(args) => inspect::report(args),
        Command::Verify(args) => inspect::verify(args),
        Command::Compare(args) => compare::compare(args, &solvers),
        Command::Submit(args) => submit::submit(args, &solvers),
        Command::BenchReport(args) => inspect::bench_report(args),
        Command::Init(args) => setup::init(args),
        Command::Solvers => setup::solvers(&solvers),
        Command::Completions(args) => setup::completions(args),
        Command::Slider(SliderCommand::Generate(args)) => slider::generate(args),
        Command::Slider(SliderCommand::Solve(args)) => slider::solve(args, &solvers),
        Command::Slider(SliderCommand::Score(args)) => slider::score(args),
        Command::Slider(SliderCommand::Play(args)) => slider::play::play(args),
        Command::Game2048(Game2048Command::Hint(args)) => game2048::hint(args),
        Command::Game2048(Game2048Command::Train(args)) => game2048::train(args),
    })
}

/// Runs the `2048` program.
pub fn main_2048() -> ExitCode {
    exit_code(assignment::run(assignment::Arguments::parse()))
}

fn exit_code(ending: Result<Passed>) -> ExitCode {
    let code = match &ending {
        Ok(true) => 0,
        Ok(false) | Err(Error::Failed(_)) => 1,
        Err(Error::Input(_)) => 2,
        Err(Error::Interrupted) => interrupt::EXIT_CODE,
    };
    match ending {
        Err(Error::Interrupted) => interrupt::say_farewell(),
        Err(error) => console::note(format!("error: {error}")),
        Ok(_) => {}
    }
    ExitCode::from(code)
}
