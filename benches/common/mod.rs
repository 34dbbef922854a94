//! What the benchmarks share.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use harness::internal::Workload;

/// Measures some workloads side by side, with their throughput in nodes.
pub fn measure(
    criterion: &mut Criterion,
    group: &str,
    workloads: impl IntoIterator<Item = (impl Into<String>, Workload)>,
) {
    let mut group = criterion.benchmark_group(group);
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(20)
        .nresamples(10_000);
    group
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1200));
    for (name, mut workload) in workloads {
        group.throughput(Throughput::Elements(workload()));
        group.bench_function(name.into(), |bencher| bencher.iter(&mut workload));
    }
    group.finish();
}
