//! The weights file. `docs/solvers.md` gives its layout.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use blake3::{Hash, Hasher, OUT_LEN};

use super::network::{Network, WEIGHTS};
use super::table::Table;
use crate::files::Staged;
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"2048NTUP";
const VERSION: u32 = 1;
/// Weights are stored in blocks of this many, with a bit for each that is not 0.
const BLOCK: usize = 64;

/// The mean score of a stretch of training games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    /// The games played by the end of the stretch, over all of the file's trainings.
    pub games: u64,
    pub mean_score: f64,
}

/// A network with the history of its training.
pub struct Weights {
    pub(super) network: Network,
    pub curve: Vec<CurvePoint>,
}

impl Weights {
    pub fn untrained() -> Result<Self> {
        Ok(Self { network: Network { weights: Table::new()? }, curve: Vec::new() })
    }

    pub fn games(&self) -> u64 {
        self.curve.last().map_or(0, |point| point.games)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let fill = |file: &mut dyn Write| {
            let mut body = BufWriter::with_capacity(1 << 16, Hashing { file, hasher: Hasher::new() });
            self.write(&mut body)?;
            let Hashing { file, hasher } = body.into_inner().map_err(io::IntoInnerError::into_error)?;
            file.write_all(hasher.finalize().as_bytes())
        };
        Staged::new(path, fill)?.durable()?.commit()
    }

    pub fn load(path: &Path) -> Result<Self> {
        Checked::open(path).and_then(Checked::read).map_err(|cause| Error::in_file(path, cause))
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(MAGIC)?;
        out.write_all(&VERSION.to_le_bytes())?;
        out.write_all(&(self.curve.len() as u32).to_le_bytes())?;
        for point in &self.curve {
            out.write_all([point.games.to_le_bytes(), point.mean_score.to_le_bytes()].as_flattened())?;
        }
        for block in 0..WEIGHTS / BLOCK {
            let weights: [f32; BLOCK] = std::array::from_fn(|place| self.network.weights.get(block * BLOCK + place));
            let mask = weights.iter().rfold(0u64, |mask, &weight| mask << 1 | u64::from(weight != 0.0));
            if mask != 0 {
                out.write_all(&(block as u32).to_le_bytes())?;
                out.write_all(&mask.to_le_bytes())?;
                weights
                    .iter()
                    .filter(|&&weight| weight != 0.0)
                    .try_for_each(|weight| out.write_all(&weight.to_le_bytes()))?;
            }
        }
        Ok(())
    }
}

/// A file's weights and checksum. Variants that name equal files share one copy in memory.
pub fn load_shared(path: &Path) -> Result<(Arc<Weights>, Hash)> {
    static LOADED: Mutex<Vec<(Weak<Weights>, Hash)>> = Mutex::new(Vec::new());
    let checked = Checked::open(path).map_err(|cause| Error::in_file(path, cause))?;
    let checksum = checked.checksum;
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(weights) =
        loaded.iter().filter(|(_, known)| *known == checksum).find_map(|(weights, _)| weights.upgrade())
    {
        return Ok((weights, checksum));
    }
    let weights = Arc::new(checked.read().map_err(|cause| Error::in_file(path, cause))?);
    loaded.push((Arc::downgrade(&weights), checksum));
    Ok((weights, checksum))
}

/// An open file whose kind, version and checksum are right.
struct Checked {
    /// What lies between the version and the checksum.
    body: io::Take<BufReader<File>>,
    checksum: Hash,
}

impl Checked {
    fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        if take(&mut file).ok().as_ref() != Some(MAGIC) {
            return Err(io::Error::other("not a weights file; `harness 2048 train` writes one"));
        }
        let damaged = || io::Error::other("the checksum does not match, so the file is damaged or cut off");
        let version = u32::from_le_bytes(take(&mut file).map_err(|_| damaged())?);
        if version != VERSION {
            return Err(io::Error::other(format!(
                "has format version {version}, but this harness reads {VERSION}; upgrade it"
            )));
        }
        let (start, end) = (file.stream_position()?, file.metadata()?.len().saturating_sub(OUT_LEN as u64));
        file.rewind()?;
        let checksum = Hasher::new().update_reader((&file).take(end))?.finalize();
        if end < start || checksum != take::<OUT_LEN>(&mut file)? {
            return Err(damaged());
        }
        file.seek(SeekFrom::Start(start))?;
        Ok(Self { body: BufReader::with_capacity(1 << 16, file).take(end - start), checksum })
    }

    fn read(self) -> io::Result<Weights> {
        let body = &mut { self.body };
        let mut weights = Weights::untrained().map_err(io::Error::other)?;
        for _ in 0..u32::from_le_bytes(take(body)?) {
            let (games, mean_score) = (u64::from_le_bytes(take(body)?), f64::from_le_bytes(take(body)?));
            weights.curve.push(CurvePoint { games, mean_score });
        }
        while body.limit() > 0 {
            let (block, mut mask) = (u32::from_le_bytes(take(body)?) as usize, u64::from_le_bytes(take(body)?));
            while mask != 0 {
                weights
                    .network
                    .weights
                    .set(block * BLOCK + mask.trailing_zeros() as usize, f32::from_le_bytes(take(body)?));
                mask &= mask - 1;
            }
        }
        Ok(weights)
    }
}

fn take<const COUNT: usize>(from: &mut impl Read) -> io::Result<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    from.read_exact(&mut bytes).map(|()| bytes)
}

struct Hashing<'a> {
    file: &'a mut dyn Write,
    hasher: Hasher,
}

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hasher.update(bytes);
        self.file.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
