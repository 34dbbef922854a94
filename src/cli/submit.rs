//! `harness submit`.

use std::path::{Path, PathBuf};

use super::console::{self, note, say};
use super::{Passed, args};
use crate::runner::Survey;
use crate::runner::slurm::{self, Submission};
use crate::words::counted;
use crate::{Error, Experiment, Result, RunOptions, Solvers, report};

pub fn submit(args: args::Submit, solvers: &Solvers) -> Result<Passed> {
    let experiment = Experiment::load(&args.experiment, solvers)?;
    let survey = Survey::new(
        &experiment,
        &RunOptions {
            results: args.folders.results,
            ..RunOptions::default()
        },
        None,
    )?;
    let report = args
        .folders
        .report
        .unwrap_or_else(|| experiment.resolved.folder_in("report"));
    report::check_folder(&report)?;
    let absolute = |path: &Path| -> Result<PathBuf> {
        std::path::absolute(path).map_err(|cause| Error::in_file(path, cause))
    };
    let submission = Submission {
        executable: std::env::current_exe()
            .map_err(|cause| Error::Failed(format!("cannot find this executable: {cause}")))?,
        experiment: absolute(&args.experiment)?,
        results: absolute(&survey.folder)?,
        report: absolute(&report)?,
        shards: args.shards,
        unfinished: slurm::unfinished_shards(&survey, args.shards),
        sbatch_args: args.sbatch_args,
    };
    let (array, merge) = (submission.array_script()?, submission.merge_script()?);
    note(format!(
        "{} left, in {} of {}",
        counted(survey.census().left, "trial"),
        submission.unfinished.len(),
        counted(args.shards as usize, "shard")
    ));
    if args.dry_run {
        // Each script ends in `exec`, so what is printed also runs as the first of them.
        let array = array.map(|script| {
            script + "\n# The merge, submitted with --dependency=afterany on that array:\n"
        });
        return console::print(array.unwrap_or_default() + &merge).map(|_| true);
    }

    Submission::check_sbatch()?;
    let array_job = array
        .map(|script| submission.sbatch(&script, None, false))
        .transpose()?
        .map(|(id, _)| id);
    array_job
        .iter()
        .try_for_each(|id| say(format!("Submitted the shards as job array {id}.")))?;
    let (id, succeeded) = submission.sbatch(&merge, array_job.as_deref(), args.wait)?;
    say(match (args.wait, succeeded) {
        (false, _) => format!("Submitted the merge as job {id}."),
        (true, true) => format!("The merge, job {id}, is done."),
        (true, false) => {
            format!("The merge, job {id}, failed or met failed trials; its log says which.")
        }
    })?;
    say(format!(
        "Logs:    {}",
        survey.folder.join("slurm").display()
    ))?;
    say(format!("Report:  {}", report.join("index.html").display()))?;
    Ok(succeeded)
}
