//! Frames as parquet files.

use std::fs::File;
use std::io::{self, Cursor, Write};
use std::os::unix::fs::FileExt;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Once, PoisonError};

use polars::io::parquet::metadata::FileMetadataRef;
use polars::prelude::*;
use polars_parquet::parquet::metadata::ColumnChunkMetadata;
use polars_parquet::parquet::page::CompressedPage;
use polars_parquet::parquet::read::PageReader;

use crate::domain::Source;
use crate::files::Staged;

/// Writes each frame as a row group, so that a large table is never held twice. There must be one.
pub fn write(
    out: &mut dyn Write,
    frames: impl Iterator<Item = PolarsResult<DataFrame>>,
) -> io::Result<()> {
    let write_all = || {
        let mut frames = frames.peekable();
        let first = frames.peek().expect("a table has rows").clone()?;
        let mut writer = ParquetWriter::new(out)
            .with_compression(ParquetCompression::Snappy)
            .with_statistics(StatisticsOptions::empty())
            .set_parallel(false)
            .batched(first.schema())?;
        for frame in frames {
            writer.write_batch(frame?.rechunk_mut())?;
        }
        // polars would add an Arrow schema that calls text `string_view`, which pyarrow cannot filter.
        let mut file = writer
            .get_writer()
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        file.end(Some(Vec::new()))
    };
    write_all().map(drop).map_err(|error| match error {
        PolarsError::IO { error, .. } => io::Error::new(error.kind(), error),
        other => io::Error::other(other),
    })
}

/// Writes a file for the user, outside any results folder. There must be a frame.
pub fn export(path: &Path, frames: Vec<PolarsResult<DataFrame>>) -> crate::Result<()> {
    Staged::new(path, |file| write(file, frames.into_iter()))?.commit()
}

/// An open file, from which only the columns that are asked for are read.
pub struct ParquetFile {
    file: File,
    metadata: FileMetadataRef,
    names: Vec<PlSmallStr>,
}

impl ParquetFile {
    pub fn open(file: File) -> PolarsResult<Self> {
        let mut metadata = Arc::unwrap_or_clone(
            ParquetReader::new(file.try_clone()?)
                .get_metadata()?
                .clone(),
        );
        // Another tool's notes may ask for types, such as categories, that are plain text here.
        metadata.key_value_metadata = None;
        let names = metadata
            .schema()
            .fields()
            .iter()
            .map(|field| field.name().into())
            .collect();
        Ok(Self {
            file,
            metadata: Arc::new(metadata),
            names,
        })
    }

    /// The types that its writer meant, such as durations.
    pub fn arrow_schema(&self) -> PolarsResult<Arc<ArrowSchema>> {
        ParquetReader::new(self.file.try_clone()?).schema()
    }

    /// Fails if its footer or a page claims more rows than there can be. polars would ask for that
    /// much memory, and the process would end there.
    pub fn check_sizes(&self) -> PolarsResult<()> {
        const MOST_ROWS: usize = 1 << 27;
        let groups = &self.metadata.row_groups;
        let rows = groups
            .iter()
            .map(|group| group.num_rows())
            .fold(0, usize::saturating_add);
        polars_ensure!(rows == self.height() && rows <= MOST_ROWS, ComputeError: "its counts of rows disagree");
        let mut chunks = groups.iter().flat_map(|group| group.parquet_columns());
        chunks.try_for_each(|chunk| self.check_pages(chunk, MOST_ROWS))
    }

    fn check_pages(&self, chunk: &ColumnChunkMetadata, most_values: usize) -> PolarsResult<()> {
        let range = chunk.byte_range();
        polars_ensure!(range.start <= range.end && range.end <= self.file.metadata()?.len(), ComputeError: "a column lies outside it");
        let mut bytes = vec![0; (range.end - range.start) as usize];
        self.file.read_exact_at(&mut bytes, range.start)?;
        let longest_page = bytes.len().max(1 << 20);
        for page in PageReader::new(Cursor::new(bytes.into()), chunk, Vec::new(), longest_page) {
            if let CompressedPage::Data(page) = page? {
                polars_ensure!(page.num_values() <= most_values, ComputeError: "a page has too many values");
            }
        }
        Ok(())
    }
}

impl Source for ParquetFile {
    fn height(&self) -> usize {
        self.metadata.num_rows
    }

    fn names(&self) -> Vec<PlSmallStr> {
        self.names.clone()
    }

    fn select(&self, names: &[PlSmallStr]) -> PolarsResult<DataFrame> {
        let mut reader = ParquetReader::new(self.file.try_clone()?)
            .read_parallel(ParallelStrategy::None)
            .with_columns(Some(names.iter().map(ToString::to_string).collect()));
        reader.set_metadata(Arc::clone(&self.metadata));
        reader.finish()
    }
}

/// Does some reading of a file that may be damaged. polars panics on some of those, which then is an
/// error like any other, and prints nothing.
pub fn read_warily<T>(read: impl FnOnce() -> PolarsResult<T>) -> PolarsResult<T> {
    static READERS: AtomicUsize = AtomicUsize::new(0);
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if READERS.load(Ordering::SeqCst) == 0 {
                usual(panic);
            }
        }));
    });
    READERS.fetch_add(1, Ordering::SeqCst);
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    READERS.fetch_sub(1, Ordering::SeqCst);
    result.unwrap_or_else(|_| Err(polars_err!(ComputeError: "it is damaged")))
}
