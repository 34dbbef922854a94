//! Arguments, the terminal and exit codes: every command.

mod allocator;
pub mod args;
mod bisect;
mod compare;
pub mod console;
pub mod eval;
mod events;
pub mod game2048;
mod gate;
mod generated;
mod history;
mod inquiry;
mod inspect;
pub mod interactive;
pub mod interrupt;
pub mod progress;
mod replay;
mod run;
pub mod screen;
pub mod setup;
mod slider;
mod submit;
mod tasks;
mod tune;

use std::process::ExitCode;

use clap::{ArgMatches, FromArgMatches};

use self::args::Command;
use crate::{Error, Result, Solvers, external, helper};

/// Whether the work, and any check that it made, came out well.
pub type Passed = bool;

/// Runs the `harness` command line, with `solvers` as those that experiments can name.
///
/// Call it at the start of `main`. To look after outside programs it starts your executable again,
/// which repeats whatever comes before the call.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     harness::main(harness::Solvers::built_in())
/// }
/// ```
pub fn main(solvers: Solvers) -> ExitCode {
    // The harness starts itself again in this way, to look after outside programs.
    if std::env::args_os()
        .nth(1)
        .is_some_and(|first| first == external::KEEPER_SUBCOMMAND)
    {
        return external::serve_as_keeper().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    helper::enable();
    let arguments = args::interface(&solvers).get_matches();
    // Past a limit on file size, a write should fail with a message rather than kill the process.
    // Unlike an ignored signal, a handled one is not passed on to the programs that are measured.
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    allocator::keep_freed_memory();
    exit_code(dispatch(&arguments, &solvers))
}

fn dispatch(arguments: &ArgMatches, solvers: &Solvers) -> Result<Passed> {
    if arguments.get_flag(events::FLAG) {
        events::enable();
    }
    match Command::from_arg_matches(arguments).unwrap_or_else(|error| error.exit()) {
        Command::Eval(args) => eval::eval(args, solvers),
        Command::Run(args) => run::run(args, solvers),
        Command::Tune(args) => tune::tune(args, solvers),
        Command::Report(args) => inspect::report(args, solvers),
        Command::Export(args) => inspect::export(args, solvers),
        Command::Replay(args) => replay::replay(args, solvers),
        Command::Verify(args) => inspect::verify(args, solvers),
        Command::Compare(args) => compare::compare(args, solvers),
        Command::History(args) => history::history(args, solvers),
        Command::Gate(args) => gate::gate(args, solvers),
        Command::Bisect(args) => bisect::bisect(args, solvers),
        Command::Answer(args) => tasks::answer(args, solvers),
        Command::Import(args) => tasks::import(args, solvers),
        Command::Submit(args) => submit::submit(args, solvers),
        Command::BenchReport(args) => inspect::bench_report(args),
        Command::Init(args) => setup::init(args, solvers),
        Command::Game2048(command) => command.run(solvers),
        Command::Slider(command) => command.run(solvers),
        Command::Solvers => setup::solvers(solvers),
        Command::Completions(args) => setup::completions(args, solvers),
    }
}

pub fn exit_code(ending: Result<Passed>) -> ExitCode {
    let code = match &ending {
        Ok(true) => 0,
        Ok(false) | Err(Error::Failed(_)) => 1,
        Err(Error::Input(_)) => 2,
        Err(Error::Interrupted) => interrupt::EXIT_CODE,
    };
    match ending {
        Err(Error::Interrupted) => interrupt::say_farewell(),
        Err(error) => console::note_error(&error),
        Ok(_) => {}
    }
    ExitCode::from(code)
}
