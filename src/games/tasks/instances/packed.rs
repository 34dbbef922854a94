//! Instances that are compressed.

use std::io::{BufReader, Read};

#[derive(Clone, Copy)]
pub enum Packing {
    Bzip2,
    Gzip,
    Xz,
}

impl Packing {
    /// That which a file's name shows, and the name without that ending.
    pub fn of(name: &str) -> Option<(Self, &str)> {
        let (stem, extension) = name.rsplit_once('.')?;
        let packing = match &*extension.to_lowercase() {
            "bz2" => Self::Bzip2,
            "gz" => Self::Gzip,
            "xz" => Self::Xz,
            _ => return None,
        };
        Some((packing, stem))
    }

    /// A file may be several streams in a row, as parallel compressors write it.
    pub fn unpack<'a>(self, packed: &'a mut dyn Read) -> Box<dyn Read + 'a> {
        match self {
            Self::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(packed)),
            Self::Gzip => Box::new(flate2::read::MultiGzDecoder::new(packed)),
            Self::Xz => Box::new(lzma_rust2::XzReader::new(BufReader::new(packed), true)),
        }
    }
}
