//! A program's stdout or stderr, read without blocking.

use std::fs::File;
use std::io::{self, PipeReader};
use std::os::fd::OwnedFd;

use rustix::buffer::spare_capacity;
use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, ioctl_fionbio, retry_on_intr};
use rustix::pty;
use rustix::termios::{self, OptionalActions};

use super::arrivals::Arrivals;
use crate::files;

#[derive(Default)]
pub struct Stream {
    /// `None` once it has ended.
    pub pipe: Option<PipeReader>,
    pub bytes: Vec<u8>,
    /// Set if they are to be noted.
    pub arrivals: Option<Arrivals>,
}

impl Stream {
    /// With it comes the program's end.
    pub fn open() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = io::pipe()?;
        Ok((Self::reading(reader)?, writer.into()))
    }

    /// The same, but the program's end is a terminal. C, Python and others then send each line at
    /// once, where they would hold back a few kilobytes from a pipe.
    pub fn open_terminal() -> io::Result<(Self, OwnedFd)> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let near = rustix::fs::open("/dev/ptmx", flags, Mode::empty())?;
        pty::grantpt(&near)?;
        pty::unlockpt(&near)?;
        let far = rustix::fs::open(pty::ptsname(&near, [])?, flags, Mode::empty())?;
        // Or else each line would end in a carriage return too.
        let mut settings = termios::tcgetattr(&far)?;
        settings.make_raw();
        termios::tcsetattr(&far, OptionalActions::Now, &settings)?;
        Ok((Self::reading(near.into())?, far))
    }

    fn reading(pipe: PipeReader) -> io::Result<Self> {
        ioctl_fionbio(&pipe, true)?;
        Ok(Self {
            pipe: Some(pipe),
            ..Self::default()
        })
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
        if let (Ok(1..), Some(arrivals)) = (read, &mut self.arrivals) {
            arrivals.note(self.bytes.len());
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
        let dropped = self.bytes.len().saturating_sub(count);
        self.bytes.drain(..dropped);
        if let Some(arrivals) = &mut self.arrivals {
            arrivals.note_dropped(dropped);
        }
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
