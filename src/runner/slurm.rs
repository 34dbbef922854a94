//! An experiment as a Slurm job array of shards, and a job that merges them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Survey;
use crate::{Error, Result};

/// What to submit. All paths are absolute.
pub struct Submission {
    pub executable: PathBuf,
    pub experiment: PathBuf,
    pub results: PathBuf,
    pub report: PathBuf,
    pub shards: u32,
    /// The shards that have trials left.
    pub unfinished: BTreeSet<u32>,
    /// The user's own options for `sbatch`.
    pub sbatch_args: Vec<OsString>,
}

pub fn unfinished_shards(survey: &Survey, count: u32) -> BTreeSet<u32> {
    survey
        .game2048
        .unfinished_shards(count)
        .chain(survey.slider.unfinished_shards(count))
        .collect()
}

impl Submission {
    /// The array's script, unless every shard is finished.
    pub fn array_script(&self) -> Result<Option<String>> {
        let header = format!(
            "#SBATCH --job-name=harness-shard\n#SBATCH --array={}\n#SBATCH --output=shard-%A-%a.log",
            ranges(&self.unfinished)
        );
        let script = self.script(
            &header,
            &format!("--shard \"$SLURM_ARRAY_TASK_ID/{}\"", self.shards),
        )?;
        Ok((!self.unfinished.is_empty()).then_some(script))
    }

    pub fn merge_script(&self) -> Result<String> {
        self.script(
            "#SBATCH --job-name=harness-merge\n#SBATCH --output=merge-%j.log",
            &format!("--report {}", quoted(&self.report)?),
        )
    }

    fn script(&self, header: &str, flags: &str) -> Result<String> {
        let (executable, experiment, results) = (
            quoted(&self.executable)?,
            quoted(&self.experiment)?,
            quoted(&self.results)?,
        );
        Ok(format!(
            "#!/bin/sh\n{header}\nexec {executable} run {experiment} \\\n  --results {results} \\\n  {flags} \\\n  \
             --jobs \"${{SLURM_CPUS_ON_NODE:-1}}\"\n"
        ))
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

    /// Submits a script, to start once the job `after` has ended in any way. Returns its id and whether, if it was
    /// waited for, it succeeded.
    pub fn sbatch(&self, script: &str, after: Option<&str>, wait: bool) -> Result<(String, bool)> {
        let logs = self.log_folder();
        std::fs::create_dir_all(&logs).map_err(|cause| Error::writing(&logs, cause))?;
        let mut command = Command::new("sbatch");
        command
            .arg("--parsable")
            .arg("--chdir")
            .arg(&logs)
            .args(&self.sbatch_args);
        command
            .args(after.map(|job| format!("--dependency=afterany:{job}")))
            .args(wait.then_some("--wait"));
        let mut run = || -> io::Result<std::process::Output> {
            let mut child = command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()?;
            // If sbatch stops reading, it has refused its options, and says why itself.
            let _ = child
                .stdin
                .take()
                .map(|mut stdin| stdin.write_all(script.as_bytes()));
            child.wait_with_output()
        };
        let output =
            run().map_err(|cause| Error::Failed(format!("cannot run `sbatch`: {cause}")))?;
        let printed = String::from_utf8_lossy(&output.stdout);
        // Sites may have sbatch print a notice before `id;cluster`.
        let id = printed
            .split([';', '\n', ' '])
            .rfind(|word| word.parse::<u64>().is_ok());
        let id = id.ok_or_else(|| {
            Error::Failed(format!("`sbatch` refused the job ({})", output.status))
        })?;
        Ok((id.to_owned(), output.status.success()))
    }
}

fn quoted(path: &Path) -> Result<String> {
    let quoted = path.to_str().and_then(|text| shlex::try_quote(text).ok());
    quoted
        .map(Into::into)
        .ok_or_else(|| Error::in_file(path, "a job script needs paths in UTF-8"))
}

/// `1-3,5` for 1, 2, 3 and 5.
fn ranges(numbers: &BTreeSet<u32>) -> String {
    let numbers = Vec::from_iter(numbers);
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
