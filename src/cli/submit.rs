//! `harness submit`.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::console::{self, note, say};
use super::{Passed, args, inspect, run};
use crate::experiment::{Flags, Search};
use crate::runner::slurm::{SbatchOptions, Submission, Submitted};
use crate::runner::{Plans, Rounds, Shard};
use crate::words::counted;
use crate::{Error, Result, RunOptions, Solvers, files};

pub fn submit(args: args::Submit, solvers: &Solvers) -> Result<Passed> {
    let search = args.budget.map(|budget| Search {
        budget,
        seed: args.seed,
    });
    let experiment = run::load(&args.experiment, solvers, Flags::tuning(search))?;
    let id = u64::from(RandomState::new().hash_one(0) as u32);
    let options = RunOptions {
        submission: Some(id),
        results: args.folders.results,
        retry: args.retry,
        reuse: args.reuse,
        ..RunOptions::default()
    };
    let rounds = read_rounds(&experiment, &options)?;
    let default = || files::folder_named("report", &experiment.name);
    let report = args.folders.report.unwrap_or_else(default);
    solvers.check_report_folder(&report)?;
    let mut submission = Submission {
        id,
        search,
        executable: this_executable()?,
        experiment: absolute(&args.experiment)?,
        results: absolute(rounds.folder())?,
        report: absolute(&report)?,
        shards: args.shards,
        unfinished: rounds.unfinished_shards(args.shards),
        retry: args.retry,
        reuse: args.reuse,
        sbatch_options: SbatchOptions::read(args.sbatch_args)?,
    };
    let array_script = submission.array_script()?;
    let merge_script = submission.merge_script()?;
    run::explain_losses(&rounds);
    note(format!(
        "{} left, in {} of {}",
        counted(rounds.counts().left, "trial"),
        submission.unfinished.len(),
        counted(args.shards as usize, "shard")
    ));
    if args.dry_run {
        // Each script ends in `exec`, so what is printed also runs as the first of them.
        if let Some(script) = array_script {
            console::print(script)?;
            console::print("\n# The merge, submitted with --dependency=afterany on that array:\n")?;
        }
        console::print(merge_script)?;
        return Ok(true);
    }

    Submission::check_sbatch()?;
    let mut array_id = None;
    if experiment.is_adaptive() {
        submit_rounds(&mut submission, &experiment, &options)?;
    } else if let Some(script) = array_script {
        let Submitted { id, .. } = submission.sbatch(&script, None, false)?;
        say(format!("Submitted the shards as job array {id}."))?;
        array_id = Some(id);
    }
    let waits = args.wait || submission.sbatch_options.waits;
    let old_page = page_stamp(&report);
    let merge = submission.sbatch(&merge_script, array_id.as_deref(), args.wait)?;
    // `sbatch --wait` also exits with 0 for a job that was cancelled before it started.
    if waits && merge.succeeded && !is_page_replaced(&report, old_page) {
        return Err(Error::Failed(format!(
            "the merge, job {}, did not run: it wrote no report, so it may have been cancelled; \
             submit again",
            merge.id
        )));
    }
    say(merge_status(&merge, waits))?;
    say(format!(
        "Logs:    {}",
        rounds.folder().join("slurm").display()
    ))?;
    inspect::say_page(&report)?;
    Ok(merge.succeeded)
}

/// As a shard finds them, were it the only one.
fn read_rounds<'a>(experiment: &'a Plans, options: &RunOptions) -> Result<Rounds<'a>> {
    Rounds::read(experiment, options, Some(Shard { index: 1, count: 1 }))
}

/// Submits an array for each round, and waits for it, since its rows decide the next.
fn submit_rounds(
    submission: &mut Submission,
    experiment: &Plans,
    options: &RunOptions,
) -> Result<()> {
    note("Each round waits for the one before, so keep this command running; it can be resumed.");
    let mut stored_before = None;
    loop {
        let rounds = read_rounds(experiment, options)?;
        submission.unfinished = rounds.unfinished_shards(submission.shards);
        let Some(script) = submission.array_script()? else {
            return Ok(());
        };
        let stored = Some(rounds.counts().stored());
        if std::mem::replace(&mut stored_before, stored) == stored {
            return Err(Error::Failed(format!(
                "the last round's jobs stored no trial; their logs are in {}",
                submission.log_folder().display()
            )));
        }
        note(format!(
            "Submitting a round: {}.",
            rounds.status().unwrap_or_default()
        ));
        submission.sbatch(&script, None, true)?;
    }
}

fn page_stamp(report: &Path) -> Option<(u64, SystemTime)> {
    // Listing a folder and opening a file make a network file system look again.
    let _ = files::list(report);
    let page = File::open(report.join("index.html"))
        .ok()?
        .metadata()
        .ok()?;
    Some((page.ino(), page.modified().ok()?))
}

fn is_page_replaced(report: &Path, old_page: Option<(u64, SystemTime)>) -> bool {
    const LOOKS: usize = 10;
    for _ in 0..LOOKS {
        if page_stamp(report) != old_page {
            return true;
        }
        std::thread::sleep(Duration::from_millis(300));
    }
    false
}

fn merge_status(Submitted { id, succeeded }: &Submitted, was_waited_for: bool) -> String {
    if !was_waited_for {
        format!("Submitted the merge as job {id}.")
    } else if *succeeded {
        format!("The merge, job {id}, is done.")
    } else {
        format!("The merge, job {id}, failed or met failed trials; its log says which.")
    }
}

fn this_executable() -> Result<PathBuf> {
    let unknown = |cause| Error::Failed(format!("cannot find this executable: {cause}"));
    std::env::current_exe().map_err(unknown)
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|cause| Error::in_file(path, cause))
}
