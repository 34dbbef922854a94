//! A solution in the user's cache. A file that is damaged, or of another version, is worked out again.
//!
//! It is a list of little-endian 64-bit words: the magic word, the version, the rows, the columns,
//! the optimum's bits, the number of states and the number of layers. Then comes each layer's length
//! and entries, and last the BLAKE3 hash of all that.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use blake3::{Hasher, OUT_LEN};

use super::Solution;
use crate::Result;
use crate::files::{self, Staged};
use crate::games::game2048::rules::BoardSize;

const MAGIC: u64 = u64::from_le_bytes(*b"2048VALS");
const VERSION: u64 = 1;
const _: () = assert!(
    cfg!(target_endian = "little"),
    "words are written as they lie in memory"
);

pub fn path(size: BoardSize) -> Option<PathBuf> {
    Some(files::cache_folder()?.join(format!("2048-{size}.values")))
}

fn header(size: BoardSize) -> [u64; 4] {
    [MAGIC, VERSION, size.rows.into(), size.cols.into()]
}

pub fn write(path: &Path, solution: &Solution) -> Result<()> {
    let staged = Staged::new(path, |file| {
        let mut hasher = Hasher::new();
        let mut put = |words: &[u64]| {
            hasher.update(bytemuck::cast_slice(words));
            file.write_all(bytemuck::cast_slice(words))
        };
        put(&header(solution.size))?;
        put(&[
            solution.optimum.to_bits(),
            solution.state_count,
            solution.layers.len() as u64,
        ])?;
        for layer in &solution.layers {
            put(&[layer.len() as u64])?;
            put(layer)?;
        }
        file.write_all(hasher.finalize().as_bytes())
    });
    staged?.commit()
}

pub fn read(path: &Path, size: BoardSize) -> Option<Solution> {
    let mut file = File::open(path).ok()?;
    let most_words = file.metadata().ok()?.len() / 8;
    let mut hasher = Hasher::new();
    let mut take = |count: u64| {
        let mut words = vec![0u64; (count <= most_words).then_some(count as usize)?];
        file.read_exact(bytemuck::cast_slice_mut(&mut words)).ok()?;
        hasher.update(bytemuck::cast_slice(&words));
        Some(words)
    };
    take(4).filter(|words| *words == header(size))?;
    let [optimum, state_count, layer_count] = take(3)?.try_into().ok()?;
    let mut layers = Vec::new();
    for _ in 0..layer_count {
        let length = take(1)?[0];
        layers.push(take(length)?);
    }
    let mut hash = [0; OUT_LEN];
    file.read_exact(&mut hash).ok()?;
    (hasher.finalize() == hash).then_some(Solution {
        size,
        optimum: f64::from_bits(optimum),
        state_count,
        layers,
    })
}
