//! The weights file. `docs/results.md` gives its layout.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use blake3::{Hash, Hasher, OUT_LEN};

use super::coherence::{Coherence, Errors};
use super::curve::CurvePoint;
use super::features::WIDE;
use super::network::{Network, WEIGHTS};
use crate::files::Staged;
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"2048NTUP";
/// Version 1 has neither narrow weights nor errors.
const VERSION: u32 = 2;
/// Weights are stored in blocks of this many, with a bit for each that is not 0.
const BLOCK: usize = 64;
/// The errors, in mean scores, that are assumed where version 1 has none. With far fewer, the first
/// steps wreck what was learned; with far more, learning stalls.
const ASSUMED_ERRORS: f64 = 10.0;

/// Play leaves the errors out, which take twice the memory of the weights.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Play,
    Training,
}

/// A network with the history of its training.
pub struct Weights {
    pub(super) network: Network,
    pub(super) coherence: Coherence,
    pub curve: Vec<CurvePoint>,
}

impl Weights {
    pub fn untrained() -> Result<Self> {
        Ok(Self {
            network: Network::new()?,
            coherence: Coherence::new()?,
            curve: Vec::new(),
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let fill = |file: &mut dyn Write| {
            let mut body = BufWriter::with_capacity(
                1 << 16,
                Hashing {
                    file,
                    hasher: Hasher::new(),
                },
            );
            self.write(&mut body)?;
            let Hashing { file, hasher } =
                body.into_inner().map_err(io::IntoInnerError::into_error)?;
            file.write_all(hasher.finalize().as_bytes())
        };
        Staged::new(path, fill)?.durable()?.commit()
    }

    pub fn load(path: &Path) -> Result<Self> {
        Checked::open(path)?.read(Purpose::Training)
    }

    fn read(
        &mut self,
        body: &mut io::Take<impl Read>,
        version: u32,
        purpose: Purpose,
    ) -> io::Result<()> {
        for _ in 0..u32::from_le_bytes(take(body)?) {
            let games = u64::from_le_bytes(take(body)?);
            let mean_score = f64::from_le_bytes(take(body)?);
            self.curve.push(CurvePoint { games, mean_score });
        }
        let last_score = self.curve.last().map_or(0.0, |point| point.mean_score);
        let assumed = Errors {
            net: 0.0,
            gross: (ASSUMED_ERRORS * last_score) as f32,
        };
        if version == 1 && purpose == Purpose::Training {
            for index in WIDE..WEIGHTS {
                self.coherence.set(index, assumed);
            }
        }
        while body.limit() > 0 {
            let block = u32::from_le_bytes(take(body)?) as usize;
            let mut mask = u64::from_le_bytes(take(body)?);
            if block >= WEIGHTS / BLOCK {
                return Err(io::Error::other(format!(
                    "has weights in block {block}, which is past the network's end"
                )));
            }
            while mask != 0 {
                let index = block * BLOCK + mask.trailing_zeros() as usize;
                let mut float = || take(body).map(f32::from_le_bytes);
                self.network.set(index, float()?);
                let errors = if version == 1 {
                    assumed
                } else {
                    Errors {
                        net: float()?,
                        gross: float()?,
                    }
                };
                if purpose == Purpose::Training {
                    self.coherence.set(index, errors);
                }
                mask &= mask - 1;
            }
        }
        Ok(())
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(MAGIC)?;
        out.write_all(&VERSION.to_le_bytes())?;
        out.write_all(&(self.curve.len() as u32).to_le_bytes())?;
        for point in &self.curve {
            out.write_all(
                [point.games.to_le_bytes(), point.mean_score.to_le_bytes()].as_flattened(),
            )?;
        }
        for block in 0..WEIGHTS / BLOCK {
            let weights: [f32; BLOCK] =
                std::array::from_fn(|place| self.network.get(block * BLOCK + place));
            let mask = weights
                .iter()
                .rfold(0u64, |mask, &weight| mask << 1 | u64::from(weight != 0.0));
            if mask != 0 {
                out.write_all(&(block as u32).to_le_bytes())?;
                out.write_all(&mask.to_le_bytes())?;
                for (index, weight) in (block * BLOCK..)
                    .zip(weights)
                    .filter(|&(_, weight)| weight != 0.0)
                {
                    let Errors { net, gross } = self.coherence.get(index);
                    out.write_all([weight, net, gross].map(f32::to_le_bytes).as_flattened())?;
                }
            }
        }
        Ok(())
    }
}

/// An open file whose kind, version and checksum are right.
pub struct Checked<'a> {
    path: &'a Path,
    version: u32,
    /// What lies between the version and the checksum.
    body: io::Take<BufReader<File>>,
    pub checksum: Hash,
}

impl<'a> Checked<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        Self::check(path).map_err(|cause| Error::in_file(path, cause))
    }

    pub fn read(mut self, purpose: Purpose) -> Result<Weights> {
        let mut weights = Weights::untrained()?;
        weights
            .read(&mut self.body, self.version, purpose)
            .map_err(|cause| Error::in_file(self.path, cause))?;
        Ok(weights)
    }

    fn check(path: &'a Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        if take(&mut file).ok().as_ref() != Some(MAGIC) {
            return Err(io::Error::other(
                "not a weights file; `harness 2048 train` writes one",
            ));
        }
        let damaged =
            || io::Error::other("the checksum does not match, so the file is damaged or cut off");
        let version = u32::from_le_bytes(take(&mut file).map_err(|_| damaged())?);
        if !(1..=VERSION).contains(&version) {
            return Err(io::Error::other(format!(
                "has format version {version}, but this harness reads 1 to {VERSION}; upgrade it"
            )));
        }
        let start = file.stream_position()?;
        let end = file.metadata()?.len().saturating_sub(OUT_LEN as u64);
        file.rewind()?;
        let checksum = Hasher::new().update_reader((&file).take(end))?.finalize();
        if end < start || checksum != take::<OUT_LEN>(&mut file)? {
            return Err(damaged());
        }
        file.seek(SeekFrom::Start(start))?;
        Ok(Self {
            path,
            version,
            body: BufReader::with_capacity(1 << 16, file).take(end - start),
            checksum,
        })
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
