//! What the property tests share.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

/// The same `cases` inputs on every run, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` ask for others.
pub fn seeded(cases: u32) -> Config {
    let asked = Config::default();
    Config {
        cases: if std::env::var_os("PROPTEST_CASES").is_some() {
            asked.cases
        } else {
            cases
        },
        rng_seed: if asked.rng_seed == RngSeed::Random {
            RngSeed::Fixed(2048)
        } else {
            asked.rng_seed
        },
        failure_persistence: None,
        ..asked
    }
}

/// `sample` with a few stretches replaced, or wholly random text.
pub fn mangled(sample: &'static str) -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        r#"[0-9 ,;.#=()"/\t\n\[\]UDLRa-]{0,3}"#,
        "[0-9]{1,21}",
        "(?s).{0,2}"
    ];
    let edited =
        prop::collection::vec((any::<Index>(), 0..4usize, piece), 0..4).prop_map(move |edits| {
            let mut text: Vec<char> = sample.chars().collect();
            for (place, cut, piece) in edits {
                let start = place.index(text.len() + 1);
                text.splice(start..(start + cut).min(text.len()), piece.chars());
            }
            text.into_iter().collect()
        });
    prop_oneof![9 => edited, 1 => "(?s).{0,80}"]
}
