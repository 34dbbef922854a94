//! Kaplan and Meier's estimate of how long things last, where some were not watched to their end.

#[derive(Clone, Copy)]
pub struct Lifetime {
    pub length: u64,
    /// If not, it lasted at least so long.
    pub has_ended: bool,
}

/// The share that outlasts a length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Survivors {
    pub length: u64,
    pub share: f64,
}

/// A step for each length among them, shortest first.
pub fn curve(mut lifetimes: Vec<Lifetime>) -> Vec<Survivors> {
    lifetimes.sort_unstable_by_key(|lifetime| lifetime.length);
    let (mut left, mut share) = (lifetimes.len(), 1.0);
    let mut steps = Vec::new();
    for equal in lifetimes.chunk_by(|a, b| a.length == b.length) {
        let ended = equal.iter().filter(|lifetime| lifetime.has_ended).count();
        share *= 1.0 - ended as f64 / left as f64;
        left -= equal.len();
        steps.push(Survivors {
            length: equal[0].length,
            share,
        });
    }
    steps
}

#[cfg(test)]
mod tests {
    use rand_mt::Mt64;

    use super::*;

    #[test]
    fn lifetimes_that_are_cut_off_at_random_do_not_bend_the_curve() {
        let mut random = Mt64::new(1);
        let lifetime = |_| {
            let (length, cut) = (1 + random.next_u64() % 100, random.next_u64() % 150);
            Lifetime {
                length: length.min(cut),
                has_ended: length <= cut,
            }
        };
        let steps = curve((0..20_000).map(lifetime).collect());
        assert_eq!(steps.len(), 101);
        for Survivors { length, share } in steps {
            assert!(
                (share - (1.0 - length as f64 / 100.0)).abs() < 0.015,
                "{length}: {share}"
            );
        }
    }
}
