//! What the benchmarks share.

mod yardstick;

use std::hint::black_box;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput};
use harness::internal::{self, Notes, Quality, Workload};

use self::yardstick::Yardstick;

const SAMPLES: usize = 20;

/// One benchmark.
pub struct Case {
    name: String,
    workload: Workload,
    series: String,
    setting: String,
    /// It is called only if the benchmark is measured, since it may take long.
    quality: Option<Box<dyn FnOnce() -> Quality>>,
}

impl Case {
    pub fn new(name: &str, workload: Workload) -> Self {
        Self {
            name: name.into(),
            workload,
            series: name.into(),
            setting: String::new(),
            quality: None,
        }
    }

    /// Puts it on a line of the report's plot.
    pub fn along(self, series: &str, setting: &str) -> Self {
        Self {
            series: series.into(),
            setting: setting.into(),
            ..self
        }
    }

    pub fn with_quality(self, quality: impl FnOnce() -> Quality + 'static) -> Self {
        Self {
            quality: Some(Box::new(quality)),
            ..self
        }
    }
}

/// Measures some cases side by side, with their throughput in nodes. `iteration` says what one
/// iteration does.
pub fn measure(
    criterion: &mut Criterion,
    group_name: &str,
    iteration: &str,
    cases: impl IntoIterator<Item = Case>,
) {
    static HOME: LazyLock<PathBuf> = LazyLock::new(internal::criterion_home);
    let mut group = criterion.benchmark_group(group_name);
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(SAMPLES)
        .nresamples(10_000)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500));
    let mut yardstick = Yardstick::new();
    for mut case in cases {
        let mut readings = Vec::new();
        group.throughput(Throughput::Elements((case.workload)()));
        group.bench_function(&case.name, |bencher| {
            bencher.iter_custom(|iterations| {
                let elapsed = time(&mut case.workload, iterations);
                readings.push(yardstick.time(elapsed / 3));
                elapsed
            });
        });
        // The earlier readings are of the warm-up. A test has too few, and a filter may leave none.
        let Some(readings) = readings.last_chunk::<SAMPLES>() else {
            continue;
        };
        let notes = Notes {
            iteration: iteration.into(),
            series: case.series,
            setting: case.setting,
            quality: case.quality.map(|quality| quality()),
            commit: commit(),
            machine: internal::machine(),
            yardstick_seconds: readings.iter().sum::<f64>() / SAMPLES as f64,
        };
        notes.save(&HOME, group_name, &case.name).unwrap();
    }
    group.finish();
}

fn time(workload: &mut Workload, iterations: u64) -> Duration {
    let started = Instant::now();
    for _ in 0..iterations {
        black_box(workload());
    }
    started.elapsed()
}

/// Empty outside a git checkout.
fn commit() -> String {
    let mut git = Command::new("git");
    git.args([
        "describe",
        "--always",
        "--dirty= with changes",
        "--exclude=*",
    ]);
    let output = git.current_dir(env!("CARGO_MANIFEST_DIR")).output();
    let printed = output.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&printed).trim().into()
}
