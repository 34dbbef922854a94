//! The file of tables. `docs/results.md` gives its layout.
//!
//! It is written a layer at a time, each with a checksum of all before it. So a file that was cut
//! off or damaged, however that came about, is good up to some layer, and preparing goes on there.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use blake3::{Hash, Hasher, OUT_LEN};

use super::contents::{Contents, Format, Size};
use super::formation::Formation;
use super::table::SuccessTable;
use crate::{Cancel, Error, Result, files};

const MAGIC: &[u8; 8] = b"2048TBLS";

/// The tables of a whole file.
pub struct Tables {
    pub contents: Contents,
    pub all: Vec<SuccessTable>,
    pub checksum: Hash,
}

/// How far preparing has come.
pub struct Progress {
    /// The table in hand.
    pub formation: Formation,
    /// In all the tables so far, and how many of those were in the file already.
    pub boards: usize,
    pub reused_boards: usize,
    /// In the finished file.
    pub total_boards: usize,
}

impl Tables {
    pub fn load(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Error::in_file(path, cause))?;
        let mut file = TableFile::new(file, path);
        let contents = file.read_header()?;
        let mut all = Vec::new();
        for formation in contents.formations() {
            let (mut table, listing) = SuccessTable::blank(formation)?;
            for layer in &listing.layers {
                if !file.read_layer(table.bytes_mut(layer))? {
                    return Err(unfinished(path, contents.size));
                }
            }
            all.push(table);
        }
        let checksum = file.hasher.finalize();
        Ok(Self {
            contents,
            all,
            checksum,
        })
    }
}

fn unfinished(path: &Path, size: Size) -> Error {
    let output = path.to_string_lossy();
    let words = [
        "harness",
        "2048",
        "prepare",
        "--size",
        size.name(),
        "--output",
        &output,
    ];
    let command = shlex::try_join(words).unwrap_or_default();
    let cause = format!("is unfinished or damaged; to complete it, run: {command}");
    Error::in_file(path, cause)
}

/// Keeps what is good in the file, and the format that it was begun in.
pub fn write_tables(
    path: &Path,
    size: Size,
    cancel: &Cancel,
    mut watch: impl FnMut(&Progress),
) -> Result<Contents> {
    let (mut file, contents) = TableFile::open_to_write(path, size)?;
    let total_boards = contents.board_count();
    let mut tables = Vec::new();
    let (mut boards, mut reused_boards) = (0, 0);
    for formation in contents.formations() {
        let (mut table, listing) = SuccessTable::blank(formation)?;
        for layer in &listing.layers {
            if cancel.is_cancelled() {
                return Err(Error::Interrupted);
            }
            if boards == reused_boards && file.read_layer(table.bytes_mut(layer))? {
                reused_boards += layer.numbers.len();
            } else {
                table.solve(&listing, layer, &tables);
                file.write_layer(table.bytes_mut(layer))?;
            }
            boards += layer.numbers.len();
            watch(&Progress {
                formation,
                boards,
                reused_boards,
                total_boards,
            });
        }
        tables.push(table);
    }
    file.finish()?;
    Ok(contents)
}

struct TableFile<'a> {
    file: File,
    path: &'a Path,
    /// Has seen the header and the good layers.
    hasher: Hasher,
}

impl<'a> TableFile<'a> {
    fn new(file: File, path: &'a Path) -> Self {
        let hasher = Hasher::new();
        Self { file, path, hasher }
    }

    /// Leaves it just past its header.
    fn open_to_write(path: &'a Path, size: Size) -> Result<(Self, Contents)> {
        let cannot_write = |cause| Error::writing(path, cause);
        fs::create_dir_all(files::folder_of(path)).map_err(cannot_write)?;
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let file = options.open(path).map_err(cannot_write)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::in_file(path, "another process is preparing it"));
        }
        let mut file = Self::new(file, path);
        if file.file.metadata().map_err(cannot_write)?.len() == 0 {
            let [version, size] = [Format::NEWEST as u32, size as u32].map(u32::to_le_bytes);
            let header = [&MAGIC[..], &version, &size].concat();
            file.file.write_all(&header).map_err(cannot_write)?;
            file.file.rewind().map_err(cannot_write)?;
        }
        let begun = file.read_header()?;
        if begun.size != size {
            let name = begun.size.name();
            let cause = format!(
                "was begun with --size {name}; give that size or another --output, or delete it"
            );
            return Err(Error::in_file(path, cause));
        }
        Ok((file, begun))
    }

    fn read_header(&mut self) -> Result<Contents> {
        let mut header = [[0; 4]; 4];
        let is_whole = self.fill(header.as_flattened_mut())?;
        if !is_whole || !header.as_flattened().starts_with(MAGIC) {
            let cause = "not a file of tables; `harness 2048 prepare` writes one under a new name";
            return Err(Error::in_file(self.path, cause));
        }
        let [_, _, version, size] = header.map(u32::from_le_bytes);
        let newest = Format::NEWEST as u32;
        if version > newest {
            let cause = format!(
                "has format version {version}, but this harness reads up to {newest}; upgrade it"
            );
            return Err(Error::in_file(self.path, cause));
        }
        self.hasher.update(header.as_flattened());
        let format = Format::ALL.into_iter().find(|&own| own as u32 == version);
        let size = Size::ALL.into_iter().find(|&own| own as u32 == size);
        let (Some(format), Some(size)) = (format, size) else {
            let cause = "its header is damaged; delete it and prepare it again";
            return Err(Error::in_file(self.path, cause));
        };
        Ok(Contents { format, size })
    }

    /// If the layer is cut off or damaged, it returns false and stays at the layer's start.
    fn read_layer(&mut self, bytes: &mut [u8]) -> Result<bool> {
        let cannot_read = |cause| Error::in_file(self.path, cause);
        let start = self.file.stream_position().map_err(cannot_read)?;
        let mut checksum = [0; OUT_LEN];
        if self.fill(bytes)? && self.fill(&mut checksum)? {
            let mut hasher = self.hasher.clone();
            if hasher.update(bytes).finalize() == checksum {
                self.hasher = hasher;
                return Ok(true);
            }
        }
        self.file
            .seek(io::SeekFrom::Start(start))
            .map_err(cannot_read)?;
        Ok(false)
    }

    /// False if the file ends first.
    fn fill(&mut self, bytes: &mut [u8]) -> Result<bool> {
        match self.file.read_exact(bytes) {
            Ok(()) => Ok(true),
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
            Err(cause) => Err(Error::in_file(self.path, cause)),
        }
    }

    fn write_layer(&mut self, bytes: &[u8]) -> Result<()> {
        let checksum = self.hasher.update(bytes).finalize();
        let cannot_write = |cause| Error::writing(self.path, cause);
        self.file.write_all(bytes).map_err(cannot_write)?;
        self.file
            .write_all(checksum.as_bytes())
            .map_err(cannot_write)
    }

    fn finish(self) -> Result<()> {
        self.file
            .sync_all()
            .map_err(|cause| Error::writing(self.path, cause))
    }
}
