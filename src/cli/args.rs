//! The commands of `harness` and their flags. A game's own are in its folder here.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgGroup, Args, CommandFactory, Parser};

use super::events;
use crate::Solvers;
use crate::domain::Games;
use crate::experiment::{MAX_SEED, MAX_TRIALS};
use crate::runner::Shard;
use crate::words::joined;

/// The whole command line.
pub fn interface(solvers: &Solvers) -> clap::Command {
    let games = solvers.domains();
    let with_bots = solvers
        .games()
        .into_iter()
        .filter(|listed| listed.examiner.is_some());
    let with_bots: Vec<_> = with_bots.map(|listed| listed.game).collect();
    let titles = joined(games.iter().map(|game| game.info().title.into()), "and");
    let about = format!(
        "Runs solvers, stores every trial, and reports which is better and by how much\n\
         The games are {titles}."
    );
    let offer = |command: clap::Command, games: Games| {
        command.mut_arg("game", |arg| arg.value_parser(game_keys(games)))
    };
    Command::command()
        .about(about)
        .arg(
            Arg::new(events::FLAG)
                .long(events::FLAG)
                .hide(true)
                .action(ArgAction::SetTrue),
        )
        .mut_subcommand("eval", |command| offer(command, &with_bots))
        .mut_subcommand("compare", |command| offer(command, &games))
}

/// Takes a game's key or title, and gives its key.
fn game_keys(games: Games) -> impl TypedValueParser<Value = String> + use<> {
    let infos: Vec<_> = games.iter().map(|game| game.info()).collect();
    let values = infos
        .iter()
        .map(|info| PossibleValue::new(info.key).alias(info.title));
    PossibleValuesParser::new(values).map(move |word| {
        match infos
            .iter()
            .find(|info| info.title.eq_ignore_ascii_case(&word))
        {
            Some(info) => info.key.into(),
            None => word,
        }
    })
}

#[derive(Parser)]
#[command(
    name = "harness",
    version,
    propagate_version = true,
    allow_negative_numbers = true
)]
#[command(
    after_help = "Examples:\n  harness eval bot.py:get_move\n  harness init && harness run experiment.yaml\n\n\
    Exit codes: 0 done, 1 a check or the work failed, 2 bad input, 130 interrupted."
)]
pub enum Command {
    /// Check a bot, and place it among the built-in players
    #[command(after_help = "Examples:\n  harness eval bot.py:get_move\n  \
        harness eval './bot --depth 3' --runs 30\n  \
        harness eval agent.py:Agent.act --set board=exponents --set numpy=true")]
    Eval(super::eval::Eval),
    /// Run an experiment's missing trials and write its report
    #[command(after_help = "Example:\n  harness run experiments/sweep.yaml")]
    Run(Run),
    /// Search for the best values of the parameters marked `tune` or `choose`
    #[command(after_help = "Example:\n  harness tune examples/tune.yaml --budget 1000")]
    Tune(Tune),
    /// Draw the report again from stored results
    #[command(after_help = "Example:\n  harness report results/sweep")]
    Report(Report),
    /// Step through one stored game or solution
    #[command(after_help = "Examples:\n  \
        harness replay results/sweep 'dijkstra(depth=3,propagation=avg)' --seed 7\n  \
        harness replay results/sweep greedy --puzzle 0042.txt --html replay.html")]
    Replay(Replay),
    /// Play stored results again and name every row that differs
    #[command(after_help = "Example:\n  harness verify results/sweep --sample 500")]
    Verify(Verify),
    /// Test whether variant B is better than variant A
    #[command(
        after_help = "Examples:\n  harness compare results/sweep bfs astar --measure seconds\n  \
        harness compare results/old mine mine --against results/new --fail-if-worse"
    )]
    Compare(Compare),
    /// List the versions of a folder's programs, and how each compares with the one before
    #[command(after_help = "Example:\n  harness history results/mine")]
    History(super::history::History),
    /// Fail if the work tree is worse or slower than another commit
    #[command(after_help = "Example:\n  harness gate mine.yaml --base origin/main")]
    Gate(super::gate::Gate),
    /// Find the commit that made a program worse or slower
    #[command(after_help = "Example:\n  harness bisect mine.yaml v1.0 HEAD --measure seconds")]
    Bisect(super::bisect::Bisect),
    /// Print the best output that any run has got for one instance of a task
    #[command(after_help = "Example:\n  harness answer results/tsp 60.txt > tour.txt")]
    Answer(super::tasks::Answer),
    /// Make a results folder from a table that another tool has measured
    #[command(
        after_help = "Example:\n  harness import times.csv --results results/times --minimize seconds --limit 5000"
    )]
    Import(super::tasks::Import),
    /// Run an experiment on a Slurm cluster, as an array of shards and a merge
    #[command(after_help = "Example:\n  \
        harness submit experiments/sweep.yaml --shards 8 --wait -- --cpus-per-task=4")]
    Submit(Submit),
    /// Turn the results of `cargo bench` into a report
    #[command(after_help = "Example:\n  cargo bench && harness bench-report")]
    BenchReport(BenchReport),
    /// Write a commented starter experiment
    #[command(after_help = "Example:\n  harness init mine.yaml")]
    Init(super::setup::Init),
    /// List the solvers, their parameters and defaults
    #[command(after_help = "Example:\n  harness solvers")]
    Solvers,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(harness completions bash)")]
    Completions(Completions),
    /// Write one game's rows as parquet, also those of an unfinished run, for the Python module
    #[command(hide = true)]
    Export(super::inspect::Export),
    #[command(name = "2048", subcommand)]
    Game2048(super::game2048::Command),
    #[command(subcommand)]
    Slider(super::slider::Command),
}

const REUSE_HELP: &str =
    "Keep outside programs' stored rows, if the files that their commands name are unchanged";

pub fn threads() -> RangedU64ValueParser<usize> {
    (1..=4096).into()
}

pub fn seeds() -> RangedU64ValueParser<u64> {
    (0..=MAX_SEED).into()
}

#[derive(Args)]
pub struct Folders {
    /// Where the rows are stored [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    pub results: Option<PathBuf>,
    /// Where the report goes [default: report/NAME]
    #[arg(long, value_name = "DIR")]
    pub report: Option<PathBuf>,
}

pub fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let pair = text
        .split_once('=')
        .filter(|_| !text.contains(char::is_control));
    let (key, value) = pair.ok_or("write it on one line, as in `board=exponents`")?;
    Ok((key.trim().to_lowercase(), value.trim().into()))
}

#[derive(Args)]
pub struct Run {
    /// The experiment's YAML file, or - for stdin
    pub experiment: PathBuf,
    #[command(flatten)]
    pub folders: Folders,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = threads())]
    pub jobs: Option<usize>,
    /// Take this in place of the experiment's `runs`
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_TRIALS))]
    pub runs: Option<u64>,
    /// List the variants and count the trials, but run nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Compute every trial anew
    #[arg(long)]
    pub fresh: bool,
    #[arg(long, help = REUSE_HELP, conflicts_with = "fresh")]
    pub reuse: bool,
    /// Compute again the trials that ran out of time or memory, or got a wrong answer
    #[arg(long)]
    pub retry: bool,
    #[arg(long, hide = true)]
    pub submission: Option<u64>,
    /// Compute only share I of N; a plain run then merges the shares
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

fn budgets() -> RangedU64ValueParser<usize> {
    (1..=1_000_000).into()
}

#[derive(Args)]
pub struct Tune {
    /// The experiment's YAML file
    pub experiment: PathBuf,
    /// The most trials to spend searching; raise it later to go on, with --reuse for a program
    #[arg(long, value_name = "N", value_parser = budgets())]
    pub budget: usize,
    /// Another number gives another search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = seeds())]
    pub seed: u64,
    #[command(flatten)]
    pub folders: Folders,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = threads())]
    pub jobs: Option<usize>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Compute again the trials that ran out of time or memory, or got a wrong answer
    #[arg(long)]
    pub retry: bool,
    #[arg(long, help = REUSE_HELP)]
    pub reuse: bool,
    #[arg(long, hide = true)]
    pub submission: Option<u64>,
    /// Compute only share I of N of the next round
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

#[derive(Args)]
pub struct Report {
    /// A results folder
    pub results: PathBuf,
    /// Keep to two printed pages: the answers, and the main table and plots
    #[arg(long)]
    pub brief: bool,
    /// Where the report goes [default: report/NAME]
    #[arg(long, value_name = "DIR")]
    pub report: Option<PathBuf>,
}

#[derive(Args)]
#[command(group = ArgGroup::new("input").required(true))]
pub struct Replay {
    /// A results folder
    pub results: PathBuf,
    /// A variant's label
    pub variant: String,
    /// The game's seed
    #[arg(long, value_name = "N", group = "input")]
    pub seed: Option<u64>,
    /// The puzzle's name
    #[arg(long, value_name = "NAME", group = "input")]
    pub puzzle: Option<String>,
    /// How many moves ahead a blunder may end the game [default: 6]
    #[arg(long, value_name = "N", conflicts_with = "puzzle")]
    pub horizon: Option<u64>,
    /// Also show where this solver or bot disagrees most, such as 'expectimax(depth=3)'
    #[arg(long, value_name = "VARIANT", conflicts_with = "puzzle")]
    pub judge: Option<String>,
    /// Write it as one offline page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Verify {
    /// A results folder
    pub results: PathBuf,
    /// Play only N of the games again
    #[arg(long, value_name = "N")]
    pub sample: Option<usize>,
}

#[derive(Args)]
pub struct Compare {
    /// A results folder
    pub results: PathBuf,
    /// A variant's label, such as 'dijkstra(depth=6,propagation=max)'
    pub variant_a: String,
    /// The variant to set against it
    pub variant_b: String,
    /// Take B from another results folder
    #[arg(long, value_name = "RESULTS_B")]
    pub against: Option<PathBuf>,
    /// The game, where several have these labels
    #[arg(long, ignore_case = true)]
    pub game: Option<String>,
    /// What to compare: score, seconds, expanded, max_tile, metric_NAME or another such column
    #[arg(long, value_name = "COLUMN", default_value = "score")]
    pub measure: String,
    /// Also give a verdict for each family or range of this column of `features`
    #[arg(long, value_name = "FEATURE")]
    pub by: Option<String>,
    /// Which way is better, for a metric
    #[arg(long, ignore_case = true, value_parser = ["higher", "lower"])]
    pub better: Option<String>,
    /// A difference too small to matter, such as 5% or 200; only a loss beyond it fails the gate
    #[arg(long, value_name = "MARGIN")]
    pub margin: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Exit with 1 if B is clearly worse, or fails or lacks a trial that A solved or finished
    #[arg(long)]
    pub fail_if_worse: bool,
}

#[derive(Args)]
pub struct Submit {
    /// The experiment's YAML file
    pub experiment: PathBuf,
    /// The number of shares, each an array task
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub shards: u32,
    #[command(flatten)]
    pub folders: Folders,
    /// Compute again the trials that ran out of time or memory, or got a wrong answer
    #[arg(long)]
    pub retry: bool,
    #[arg(long, help = REUSE_HELP)]
    pub reuse: bool,
    /// Tune, with this many trials for the search
    #[arg(long, value_name = "N", value_parser = budgets())]
    pub budget: Option<usize>,
    /// The tuning's seed
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = seeds(), requires = "budget")]
    pub seed: u64,
    /// Return only when the merge has ended
    #[arg(long)]
    pub wait: bool,
    /// Print the job scripts, but submit nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Options for both calls of sbatch
    #[arg(last = true)]
    pub sbatch_args: Vec<OsString>,
}

#[derive(Args)]
pub struct BenchReport {
    /// Show the change against a saved criterion baseline, and exit with 1 on a clear regression
    #[arg(long, value_name = "NAME")]
    pub baseline: Option<String>,
    /// Where the report goes
    #[arg(long, value_name = "DIR", default_value = "report/bench")]
    pub report: PathBuf,
}

#[derive(Args)]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    pub shell: clap_complete::Shell,
}
