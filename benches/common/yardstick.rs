//! Fixed work that tells how fast the machine is just now. To change it spoils every saved baseline.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// As large as a solver's hot tables, so that it feels a crowded cache as they do.
const CELLS: usize = 1 << 16;
const STEPS: usize = 2000;

pub struct Yardstick {
    cells: Vec<u64>,
    /// Several at once keep the core's units busy, as a search does.
    streams: [u64; 8],
}

impl Yardstick {
    pub fn new() -> Self {
        Self {
            cells: vec![1; CELLS],
            streams: [1, 2, 3, 4, 5, 6, 7, 8],
        }
    }

    /// Works for about so long, and returns the seconds that one round took.
    pub fn time(&mut self, duration: Duration) -> f64 {
        // This brings its cells back into the cache.
        black_box(self.cells.iter().fold(0, |all, cell| all ^ cell));
        let (started, mut rounds) = (Instant::now(), 0);
        while rounds == 0 || started.elapsed() < duration {
            self.round();
            rounds += 1;
        }
        started.elapsed().as_secs_f64() / f64::from(rounds)
    }

    fn round(&mut self) {
        for _ in 0..STEPS {
            for stream in &mut self.streams {
                *stream ^= *stream << 13;
                *stream ^= *stream >> 7;
                *stream ^= *stream << 17;
                self.cells[*stream as usize % CELLS] ^= *stream;
            }
        }
        black_box(&self.cells);
    }
}
