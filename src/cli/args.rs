//! The commands of `harness` and their flags.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

use crate::analysis::compare::Measure;
use crate::games::game2048::MAX_SEED;
use crate::games::slider::{recipe, scoring};
use crate::runner::Shard;

/// Sweeps 2048 and Tile-Slider solvers, stores every trial, and reports which is better and by how much.
#[derive(Parser)]
#[command(
    name = "harness",
    version,
    propagate_version = true,
    allow_negative_numbers = true
)]
#[command(
    after_help = "Example:\n  harness init && harness run experiment.yaml\n\n\
    Exit codes: 0 done, 1 a check or the work failed, 2 bad input, 130 interrupted."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run an experiment's missing trials and write its report
    #[command(after_help = "Example:\n  harness run experiments/sweep.yaml")]
    Run(Run),
    /// Draw the report again from stored results
    #[command(after_help = "Example:\n  harness report results/sweep")]
    Report(Report),
    /// Replay stored results and name every row that differs
    #[command(after_help = "Example:\n  harness verify results/sweep --sample 500")]
    Verify(Verify),
    /// Test whether variant B is better than variant A
    #[command(
        after_help = "Examples:\n  harness compare results/sweep bfs astar --measure seconds\n  \
        harness compare results/old mine mine --against results/new --fail-if-worse"
    )]
    Compare(Compare),
    /// Run an experiment on a Slurm cluster, as an array of shards and a merge
    #[command(
        after_help = "Example:\n  harness submit experiments/sweep.yaml --shards 8 --wait -- --cpus-per-task=4"
    )]
    Submit(Submit),
    /// Turn the results of `cargo bench` into a report
    #[command(after_help = "Example:\n  cargo bench && harness bench-report")]
    BenchReport(BenchReport),
    /// Write a commented starter experiment
    #[command(after_help = "Example:\n  harness init mine.yaml")]
    Init(Init),
    /// List the solvers, their parameters and defaults
    #[command(after_help = "Example:\n  harness solvers")]
    Solvers,
    /// Generate, solve, score and play Tile-Slider puzzles
    #[command(
        subcommand,
        after_help = "Example:\n  harness slider solve dataset.zip --output submission.csv"
    )]
    Slider(SliderCommand),
    /// Get a hint for a 2048 board, or train a player
    #[command(
        name = "2048",
        subcommand,
        after_help = "Example:\n  harness 2048 hint 2,4,0,0/0,0,0,0/0,8,0,0/0,0,0,2"
    )]
    Game2048(Game2048Command),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(harness completions bash)")]
    Completions(Completions),
}

#[derive(Subcommand)]
pub enum SliderCommand {
    /// Write puzzles from the challenge's seeded recipe
    #[command(after_help = "Example:\n  harness slider generate dataset --count 100")]
    Generate(Generate),
    /// Solve a dataset and write the challenge's CSV
    #[command(after_help = "Example:\n  harness slider solve dataset.zip --output submission.csv")]
    Solve(Solve),
    /// Replay a submission, list its faults and give its score
    #[command(after_help = "Example:\n  harness slider score dataset.zip submission.csv")]
    Score(Score),
    /// Play a puzzle, or show the steps of some moves
    #[command(after_help = "Example:\n  harness slider play dataset/0001.txt ULDR --svg steps.svg")]
    Play(Play),
}

#[derive(Subcommand)]
pub enum Game2048Command {
    /// Show each move's value on a board, and the choice
    #[command(
        after_help = "Example:\n  harness 2048 hint 2,4,0,0/0,0,0,0/0,8,0,0/0,0,0,2 --solver 'expectimax(depth=3)'"
    )]
    Hint(Hint),
    /// Learn weights for the ntuple solver by self-play
    #[command(after_help = "Example:\n  harness 2048 train --output ntuple.weights --seconds 60")]
    Train(Train),
}

fn threads() -> RangedU64ValueParser<usize> {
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

#[derive(Args)]
pub struct Run {
    /// The experiment's YAML file
    pub experiment: PathBuf,
    #[command(flatten)]
    pub folders: Folders,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = threads())]
    pub jobs: Option<usize>,
    /// List the variants and count the trials, but run nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Compute every trial anew
    #[arg(long)]
    pub fresh: bool,
    /// Compute again the trials that ran out of time
    #[arg(long)]
    pub retry: bool,
    /// Compute only share I of N; a plain run then merges the shares
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

#[derive(Args)]
pub struct Report {
    /// A results folder
    pub results: PathBuf,
    /// Where the report goes [default: report/NAME]
    #[arg(long, value_name = "DIR")]
    pub report: Option<PathBuf>,
}

#[derive(Args)]
pub struct Verify {
    /// A results folder
    pub results: PathBuf,
    /// Play only N of the 2048 games again
    #[arg(long, value_name = "N")]
    pub sample: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum GameName {
    #[value(name = "game2048", alias = "2048")]
    Game2048,
    #[value(alias = "tile-slider")]
    Slider,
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
    /// The game, where both have these labels
    #[arg(long, ignore_case = true)]
    pub game: Option<GameName>,
    /// What to compare
    #[arg(long, ignore_case = true, default_value = "score")]
    pub measure: Measure,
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
pub struct Init {
    /// The file to write
    #[arg(default_value = "experiment.yaml")]
    pub file: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    pub shell: clap_complete::Shell,
}

#[derive(Args)]
pub struct Generate {
    /// The folder to write to
    pub dir: PathBuf,
    /// How many puzzles
    #[arg(long, value_name = "N", default_value_t = recipe::DEFAULT_COUNT)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::from(1..=recipe::MAX_COUNT as u64))]
    pub count: usize,
    /// The recipe's seed
    #[arg(long, value_name = "N", default_value_t = recipe::DEFAULT_SEED, value_parser = seeds())]
    pub seed: u64,
    /// Write into a folder that holds files
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Solve {
    /// A folder, a zip or one puzzle file
    pub dataset: PathBuf,
    /// The solver, such as 'astar(weight=2)'
    #[arg(long, value_name = "VARIANT", default_value = "bidirectional")]
    pub solver: String,
    /// Where the CSV goes [default: stdout]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = threads())]
    pub jobs: Option<usize>,
}

#[derive(Args)]
pub struct Score {
    /// A folder, a zip or one puzzle file
    pub dataset: PathBuf,
    /// A CSV file with the columns filename and moves
    pub submission: PathBuf,
    /// The cost of a puzzle without a right solution
    #[arg(long, value_name = "N", default_value_t = scoring::DEFAULT_PENALTY)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=scoring::MAX_PENALTY))]
    pub penalty: u64,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Play {
    /// A puzzle file
    pub puzzle: PathBuf,
    /// Letters U, D, L and R; without them, you play
    pub moves: Option<String>,
    /// Also draw the steps into this file
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

#[derive(Args)]
pub struct Hint {
    /// 16 tile values, row by row, 0 for empty
    #[arg(required = true, allow_negative_numbers = true)]
    pub board: Vec<String>,
    /// A built-in solver
    #[arg(
        long,
        value_name = "VARIANT",
        default_value = "dijkstra(depth=6,propagation=avg)"
    )]
    pub solver: String,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
#[command(group = ArgGroup::new("goal").required(true))]
pub struct Train {
    /// The weights file; the learning curve goes to FILE.svg
    #[arg(long, short, value_name = "FILE")]
    pub output: PathBuf,
    /// Play this many games
    #[arg(long, value_name = "N", group = "goal", value_parser = clap::value_parser!(u64).range(1..))]
    pub games: Option<u64>,
    /// Play for this long
    #[arg(long, value_name = "N", group = "goal", value_parser = duration)]
    pub seconds: Option<std::time::Duration>,
    /// Threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = threads())]
    pub jobs: Option<usize>,
    /// Chooses the training games
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = seeds())]
    pub seed: u64,
    /// Go on from the weights in FILE
    #[arg(long, conflicts_with = "force")]
    pub resume: bool,
    /// Replace FILE if it exists
    #[arg(long)]
    pub force: bool,
}

fn duration(text: &str) -> Result<std::time::Duration, &'static str> {
    let parsed = text
        .parse()
        .ok()
        .and_then(|seconds| std::time::Duration::try_from_secs_f64(seconds).ok());
    parsed
        .filter(|duration| !duration.is_zero())
        .ok_or("give a number of seconds above 0")
}
