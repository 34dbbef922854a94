//! An experiment as a Slurm job array of shards, and a job that merges them.

mod options;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub use self::options::SbatchOptions;
use crate::experiment::Search;
use crate::{Error, Result};

/// Slurm's own. An array's task numbers must be below it.
const DEFAULT_MAX_ARRAY_SIZE: u32 = 1001;

/// What to submit. All paths are absolute.
pub struct Submission {
    /// Tells its jobs that they are one run.
    pub id: u64,
    pub executable: PathBuf,
    pub experiment: PathBuf,
    pub results: PathBuf,
    pub report: PathBuf,
    pub shards: u32,
    /// The shards that have trials left.
    pub unfinished: BTreeSet<u32>,
    pub retry: bool,
    pub reuse: bool,
    /// Set for a tuning.
    pub search: Option<Search>,
    pub sbatch_options: SbatchOptions,
}

/// A job that `sbatch` has taken.
pub struct Submitted {
    pub id: String,
    /// Says something only if the job was waited for.
    pub succeeded: bool,
}

impl Submission {
    /// The array's script, unless every shard is finished.
    pub fn array_script(&self) -> Result<Option<String>> {
        if self.unfinished.is_empty() {
            return Ok(None);
        }
        self.check_array_size()?;
        let throttle = self.sbatch_options.throttle.map(|most| format!("%{most}"));
        let array = format!(
            "--array={}{}",
            ranges(&self.unfinished),
            throttle.unwrap_or_default()
        );
        let options = [
            "--job-name=harness-shard",
            &array,
            "--output=shard-%A-%a.log",
        ];
        let flags = format!("--shard \"$SLURM_ARRAY_TASK_ID/{}\"", self.shards);
        self.script(&options, &flags).map(Some)
    }

    fn check_array_size(&self) -> Result<()> {
        if self.shards < DEFAULT_MAX_ARRAY_SIZE {
            return Ok(());
        }
        let size = configured_array_size().unwrap_or(DEFAULT_MAX_ARRAY_SIZE);
        if self.shards < size {
            return Ok(());
        }
        Err(Error::Input(format!(
            "--shards: Slurm's MaxArraySize is {size}, which allows at most {} shards",
            size.saturating_sub(1)
        )))
    }

    pub fn merge_script(&self) -> Result<String> {
        let options = ["--job-name=harness-merge", "--output=merge-%j.log"];
        self.script(&options, &format!("--report {}", quoted(&self.report)?))
    }

    fn script(&self, sbatch_options: &[&str], flags: &str) -> Result<String> {
        let header: String = sbatch_options
            .iter()
            .map(|option| format!("#SBATCH {option}\n"))
            .collect();
        let retry = if self.retry { " --retry" } else { "" };
        let reuse = if self.reuse { " --reuse" } else { "" };
        let verb = match self.search {
            Some(Search { budget, seed }) => format!("tune --budget {budget} --seed {seed}"),
            None => "run".into(),
        };
        let command = [
            &format!(
                "exec {} {verb} {}",
                quoted(&self.executable)?,
                quoted(&self.experiment)?
            ),
            &format!("--results {}", quoted(&self.results)?),
            &format!("--submission {}", self.id),
            flags,
            &format!("--jobs \"${{SLURM_CPUS_ON_NODE:-1}}\"{retry}{reuse}"),
        ];
        Ok(format!("#!/bin/sh\n{header}{}\n", command.join(" \\\n  ")))
    }

    /// Where the jobs start and write their logs.
    pub fn log_folder(&self) -> PathBuf {
        self.results.join("slurm")
    }

    /// Fails if there is no `sbatch` to submit with.
    pub fn check_sbatch() -> Result<()> {
        const MISSING: &str = "`sbatch` is not found on the PATH; \
            submit from a Slurm login node, or see the scripts with --dry-run";
        match which::which("sbatch") {
            Ok(_) => Ok(()),
            Err(_) => Err(Error::Failed(MISSING.into())),
        }
    }

    /// Submits a script, to start once the job `after` has ended in any way.
    pub fn sbatch(&self, script: &str, after: Option<&str>, wait: bool) -> Result<Submitted> {
        let logs = self.log_folder();
        std::fs::create_dir_all(&logs).map_err(|cause| Error::writing(&logs, cause))?;
        let mut command = Command::new("sbatch");
        command.arg("--parsable").arg("--chdir").arg(&logs);
        command.args(&self.sbatch_options.common);
        // It would overrule the shards' array, and make one of the merge.
        command.env_remove("SBATCH_ARRAY_INX");
        if let Some(job) = after {
            command.arg(format!("--dependency=afterany:{job}"));
        }
        if wait {
            command.arg("--wait");
        }
        let output = run_with_input(command, script)
            .map_err(|cause| Error::Failed(format!("cannot run `sbatch`: {cause}")))?;
        // Sites may have sbatch print a notice before `id;cluster`.
        let printed = String::from_utf8_lossy(&output.stdout);
        match printed
            .split([';', '\n', ' '])
            .rfind(|word| word.parse::<u64>().is_ok())
        {
            Some(id) => Ok(Submitted {
                id: id.into(),
                succeeded: output.status.success(),
            }),
            None => Err(Error::Failed(format!(
                "`sbatch` refused the job ({})",
                output.status
            ))),
        }
    }
}

fn configured_array_size() -> Option<u32> {
    let output = Command::new("scontrol")
        .args(["show", "config"])
        .output()
        .ok()?;
    let config = String::from_utf8_lossy(&output.stdout);
    let line = config
        .lines()
        .find(|line| line.starts_with("MaxArraySize"))?;
    line.split_once('=')?.1.trim().parse().ok()
}

fn run_with_input(mut command: Command, input: &str) -> io::Result<Output> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // If sbatch stops reading, it has refused its options, and says why itself.
        let _ = stdin.write_all(input.as_bytes());
    }
    child.wait_with_output()
}

fn quoted(path: &Path) -> Result<String> {
    let quoted = path.to_str().and_then(|text| shlex::try_quote(text).ok());
    quoted
        .map(Into::into)
        .ok_or_else(|| Error::in_file(path, "a job script needs paths in UTF-8"))
}

/// `1-3,5` for 1, 2, 3 and 5.
fn ranges(numbers: &BTreeSet<u32>) -> String {
    let numbers: Vec<_> = numbers.iter().collect();
    let spell = |run: &[&u32]| {
        if let [first, .., last] = run {
            format!("{first}-{last}")
        } else {
            run[0].to_string()
        }
    };
    numbers
        .chunk_by(|&a, &b| a + 1 == *b)
        .map(spell)
        .collect::<Vec<_>>()
        .join(",")
}
