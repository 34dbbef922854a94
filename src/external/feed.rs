//! A program's stdin, written without ever blocking.

use std::fs::File;
use std::io::{self, ErrorKind, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::ioctl_fionbio;

#[derive(Default)]
pub struct Feed {
    /// `None` once closed, or where the program reads a file.
    pipe: Option<PipeWriter>,
    unsent: Vec<u8>,
    /// Close the pipe once all is sent.
    has_ended: bool,
}

impl Feed {
    /// With it comes the program's end: the file, if there is one.
    pub fn open(file: Option<File>) -> io::Result<(Self, OwnedFd)> {
        if let Some(file) = file {
            return Ok((Self::default(), file.into()));
        }
        let (reader, writer) = io::pipe()?;
        ioctl_fionbio(&writer, true)?;
        let feed = Self {
            pipe: Some(writer),
            ..Self::default()
        };
        Ok((feed, reader.into()))
    }

    pub fn queue(&mut self, text: &str) {
        self.unsent.extend_from_slice(text.as_bytes());
    }

    /// Nothing follows what is queued.
    pub fn end(&mut self) {
        self.has_ended = true;
    }

    /// Sends what the pipe has room for.
    pub fn write(&mut self) {
        if let Some(pipe) = self.pipe.as_mut().filter(|_| !self.unsent.is_empty()) {
            match pipe.write(&self.unsent) {
                Ok(written) => drop(self.unsent.drain(..written)),
                Err(cause) if is_transient(&cause) => {}
                // A program may stop reading. What it prints and how it exits are what count.
                Err(_) => self.pipe = None,
            }
        }
        if self.has_ended && self.unsent.is_empty() {
            self.pipe = None;
        }
    }

    /// The pipe, while something waits for room in it.
    pub fn blocked_pipe(&self) -> Option<BorrowedFd<'_>> {
        let pipe = self.pipe.as_ref().filter(|_| !self.unsent.is_empty());
        pipe.map(AsFd::as_fd)
    }
}

fn is_transient(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
