//! When each part of a program's output came.

use std::time::Instant;

/// What comes within this many seconds of an arrival shares its time.
const RESOLUTION: f64 = 0.0005;

#[derive(Clone)]
pub struct Arrivals {
    started: Instant,
    all: Vec<Arrival>,
    /// The bytes at the stream's start that are no longer kept.
    dropped: usize,
}

#[derive(Clone, Copy)]
struct Arrival {
    seconds: f64,
    /// The bytes that had come by then, in all.
    total: usize,
}

impl Arrivals {
    pub fn since(started: Instant) -> Self {
        Self {
            started,
            all: Vec::new(),
            dropped: 0,
        }
    }

    /// The stream now holds `kept` bytes.
    pub fn note(&mut self, kept: usize) {
        let (seconds, total) = (self.started.elapsed().as_secs_f64(), self.dropped + kept);
        match self.all.last_mut() {
            Some(last) if seconds - last.seconds < RESOLUTION => last.total = total,
            _ => self.all.push(Arrival { seconds, total }),
        }
    }

    /// The bytes that have come, kept or not.
    pub fn total(&self) -> usize {
        self.all.last().map_or(0, |last| last.total)
    }

    pub fn note_dropped(&mut self, count: usize) {
        self.dropped += count;
        if let Some(first_kept) = self.all.iter().position(|own| own.total > self.dropped) {
            self.all.drain(..first_kept);
        }
    }

    /// Each line of the bytes that are kept, after the seconds at which its end came.
    pub fn stamp<'a>(&'a self, kept: &'a [u8]) -> impl Iterator<Item = (f64, &'a [u8])> {
        let mut end = self.dropped;
        kept.split_inclusive(is_line_end).filter_map(move |line| {
            end += line.len();
            let index = self.all.partition_point(|own| own.total < end);
            Some((self.all.get(index).or(self.all.last())?.seconds, line))
        })
    }
}

/// A progress line often ends in a bare carriage return.
pub fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
