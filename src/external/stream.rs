//! A program's stdout or stderr, read without blocking.

use std::fs::File;
use std::io::{self, PipeReader};
use std::os::fd::OwnedFd;

use rustix::buffer::spare_capacity;
use rustix::io::{Errno, ioctl_fionbio, retry_on_intr};

use crate::files;

#[derive(Default)]
pub struct Stream {
    /// `None` once it has ended.
    pub pipe: Option<PipeReader>,
    pub bytes: Vec<u8>,
}

impl Stream {
    /// With it comes the program's end.
    pub fn open() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = io::pipe()?;
        ioctl_fionbio(&reader, true)?;
        Ok((
            Self {
                pipe: Some(reader),
                bytes: Vec::new(),
            },
            writer.into(),
        ))
    }

    pub fn discarded() -> io::Result<(Self, OwnedFd)> {
        let nowhere = File::options().write(true).open("/dev/null")?;
        Ok((Self::default(), nowhere.into()))
    }

    /// Returns whether any bytes came.
    pub fn take_waiting(&mut self) -> bool {
        const PIPE_SIZE: usize = 1 << 16;
        let Some(pipe) = &self.pipe else { return false };
        self.bytes.reserve(PIPE_SIZE);
        let read = retry_on_intr(|| rustix::io::read(pipe, spare_capacity(&mut self.bytes)));
        if !matches!(read, Ok(1..) | Err(Errno::AGAIN)) {
            self.pipe = None;
        }
        matches!(read, Ok(1..))
    }

    /// Keeps up to twice as many, so that a flood is not moved up for each read.
    pub fn keep_about(&mut self, count: usize) {
        if self.bytes.len() > 2 * count {
            self.keep_last(count);
        }
    }

    pub fn keep_last(&mut self, count: usize) {
        self.bytes.drain(..self.bytes.len().saturating_sub(count));
    }

    /// The next line that is not blank. Once the stream is complete, it needs no line end.
    pub fn take_line(&mut self, is_complete: bool) -> Option<String> {
        let bytes = &self.bytes;
        let start = bytes.iter().position(|byte| !byte.is_ascii_whitespace())?;
        let end = match bytes[start..].iter().position(|&byte| byte == b'\n') {
            Some(length) => start + length,
            None if is_complete => bytes.len(),
            None => return None,
        };
        let line = self.bytes.drain(..end);
        Some(files::decode(line.as_slice()).trim().to_owned())
    }
}
