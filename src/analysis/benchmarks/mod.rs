//! What `cargo bench` measured, read from the files that criterion leaves.

mod notes;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

pub use self::notes::{Notes, Quality};
use crate::files::{self, MIB};
use crate::stats::{Interval, Ratio};
use crate::{Error, Result};

/// Criterion's intervals cover the noise within a run, not that between runs. A change must clear
/// this as well.
pub const NOISE_MARGIN: f64 = 0.10;
/// The file that makes a folder a benchmark's.
const DESCRIPTION: &str = "new/benchmark.json";
const NEWEST: &str = "new";
const ESTIMATES: &str = "estimates.json";

/// The time of one iteration, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub seconds: f64,
    pub interval: Interval,
}

impl Timing {
    /// This time over another. The interval joins the far ends of both, so it errs on the wide
    /// side.
    pub fn over(self, other: Self) -> Ratio {
        let interval = Interval {
            low: self.interval.low / other.interval.high,
            high: self.interval.high / other.interval.low,
        };
        Ratio {
            value: self.seconds / other.seconds,
            interval: Some(interval),
        }
    }
}

pub struct Benchmark {
    pub group: String,
    pub name: String,
    pub timing: Timing,
    /// The nodes of one iteration.
    pub nodes: Option<u64>,
    /// Empty for a benchmark that is not one of the suite's.
    pub notes: Notes,
    pub baseline: Option<Timing>,
    /// The yardstick's time now, over its time beside the baseline.
    pub drift: Option<f64>,
}

impl Benchmark {
    /// The time now over the baseline's.
    pub fn change(&self) -> Option<Ratio> {
        self.baseline.map(|baseline| self.timing.over(baseline))
    }

    pub fn has_regressed(&self) -> bool {
        let interval = self.change().and_then(|change| change.interval);
        interval.is_some_and(|interval| interval.low > self.explained_by_noise().high)
    }

    pub fn has_improved(&self) -> bool {
        let interval = self.change().and_then(|change| change.interval);
        interval.is_some_and(|interval| interval.high < self.explained_by_noise().low)
    }

    /// The changes that equal code may show. Code can feel a busy machine more than the yardstick
    /// does, or not at all, so the drift counts half as much again, and only one way.
    fn explained_by_noise(&self) -> Interval {
        let drift = self.drift.unwrap_or(1.0).powf(1.5);
        Interval {
            low: drift.min(1.0) / (1.0 + NOISE_MARGIN),
            high: drift.max(1.0) * (1.0 + NOISE_MARGIN),
        }
    }

    /// Whether it has a quality, and none of its group is faster and at least as good.
    pub fn is_unbeaten(&self, group: &[Self]) -> bool {
        let merit = |own: &Self| own.notes.quality.as_ref().map(Quality::merit);
        let beats = |other: &Self| {
            other.timing.seconds < self.timing.seconds && merit(other) >= merit(self)
        };
        merit(self).is_some() && !group.iter().any(beats)
    }
}

/// Where criterion keeps its results. It looks in these places, in this order.
pub fn home() -> PathBuf {
    if let Some(home) = std::env::var_os("CRITERION_HOME") {
        return home.into();
    }
    let target = std::env::var_os("CARGO_TARGET_DIR")
        .map(PathBuf::from)
        .or_else(cargo_target_folder);
    target.unwrap_or("target".into()).join("criterion")
}

/// It follows workspaces and `.cargo/config.toml`.
fn cargo_target_folder() -> Option<PathBuf> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    let output = cargo
        .args(["metadata", "--format-version=1", "--no-deps"])
        .output()
        .ok()?;
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).ok()?;
    Some(metadata["target_directory"].as_str()?.into())
}

/// Each benchmark's.
fn folders(home: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(home).sort_by_file_name().into_iter().flatten();
    let paths = entries.map(walkdir::DirEntry::into_path);
    paths.filter(|path| path.join(DESCRIPTION).is_file())
}

/// The newest result of every benchmark, by group and then fastest first. The groups that have a
/// quality come first.
pub fn load(home: &Path, baseline: Option<&str>) -> Result<Vec<Benchmark>> {
    if let Some(name @ ("base" | "new")) = baseline {
        return Err(Error::Input(format!(
            "criterion overwrites `{name}` on every run, so that would compare a run with itself; \
             save a baseline with `cargo bench -- --save-baseline before`"
        )));
    }
    let read = |folder: PathBuf| read_benchmark(&folder, baseline);
    let mut found = folders(home).map(read).collect::<Result<Vec<_>>>()?;
    if found.is_empty() {
        let cause = "has no benchmark results; run `cargo bench` in the project's folder first";
        return Err(Error::in_file(home, cause));
    }
    if let Some(name) = baseline
        && found.iter().all(|benchmark| benchmark.baseline.is_none())
    {
        let cure = format!("save one with `cargo bench -- --save-baseline {name}`");
        return Err(Error::in_file(
            home,
            format!("has no baseline `{name}`; {cure}"),
        ));
    }
    let is_own_baseline = |benchmark: &Benchmark| {
        benchmark
            .baseline
            .is_none_or(|saved| saved == benchmark.timing)
    };
    if let Some(name) = baseline.filter(|_| found.iter().all(is_own_baseline)) {
        let cause =
            format!("the newest run is the baseline `{name}` itself; run `cargo bench` again");
        return Err(Error::in_file(home, cause));
    }
    found.sort_by(|a, b| a.timing.seconds.total_cmp(&b.timing.seconds));
    found.sort_by_key(|own| (own.notes.quality.is_none(), own.group.clone()));
    Ok(found)
}

fn read_benchmark(folder: &Path, baseline: Option<&str>) -> Result<Benchmark> {
    let described: Described = read(&folder.join(DESCRIPTION))?;
    let saved = baseline
        .map(|name| folder.join(name))
        .filter(|saved| saved.is_dir());
    let notes_in = |run: &Path| {
        let file = run.join(notes::FILE);
        file.is_file().then(|| read::<Notes>(&file)).transpose()
    };
    let notes = notes_in(&folder.join(NEWEST))?;
    let saved_notes = saved.as_deref().map(notes_in).transpose()?.flatten();
    let drift = |(now, then): (&Notes, Notes)| now.yardstick_seconds / then.yardstick_seconds;
    Ok(Benchmark {
        drift: notes.as_ref().zip(saved_notes).map(drift),
        notes: notes.unwrap_or_default(),
        name: described.name(),
        group: described.group_id,
        timing: timing(&folder.join(NEWEST))?,
        nodes: described
            .throughput
            .and_then(|counts| counts["Elements"].as_u64()),
        baseline: saved.map(|saved| timing(&saved)).transpose()?,
    })
}

fn timing(folder: &Path) -> Result<Timing> {
    const NANOSECOND: f64 = 1e-9;
    let Estimates { mean, slope } = read(&folder.join(ESTIMATES))?;
    let estimate = slope.unwrap_or(mean);
    Ok(Timing {
        seconds: estimate.point_estimate * NANOSECOND,
        interval: Interval {
            low: estimate.confidence_interval.lower_bound * NANOSECOND,
            high: estimate.confidence_interval.upper_bound * NANOSECOND,
        },
    })
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&files::read_text(path, MIB)?)
        .map_err(|cause| Error::at_line(path.display(), cause.line(), cause))
}

#[derive(Deserialize)]
struct Described {
    group_id: String,
    function_id: Option<String>,
    value_str: Option<String>,
    throughput: Option<serde_json::Value>,
}

impl Described {
    fn name(&self) -> String {
        match (&self.function_id, &self.value_str) {
            (Some(function), Some(value)) => format!("{function}/{value}"),
            (Some(name), None) | (None, Some(name)) => name.clone(),
            (None, None) => self.group_id.clone(),
        }
    }
}

#[derive(Deserialize)]
struct Estimates {
    mean: Estimate,
    slope: Option<Estimate>,
}

/// In nanoseconds.
#[derive(Deserialize)]
struct Estimate {
    point_estimate: f64,
    confidence_interval: Ends,
}

#[derive(Deserialize)]
struct Ends {
    lower_bound: f64,
    upper_bound: f64,
}
