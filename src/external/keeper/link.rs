//! What the harness and a keeper say to each other, over a socket.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Excess, Usage};

/// A keeper's first message, so that its own start is in no program's time.
#[derive(Serialize, Deserialize)]
pub struct Ready;

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Comes with the program's three streams, and is answered by [`Started`].
    Launch(Launch),
    /// Answered by [`News::Usage`], or by [`News::Ended`].
    Measure,
    /// Sends SIGTERM to all of the program.
    Terminate,
    Kill,
}

#[derive(Serialize, Deserialize)]
pub enum News {
    Usage(Usage),
    /// The program has exited, but some of its children live on.
    Exited,
    /// Nothing of the program is left.
    Ended(Report),
}

#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub executable: OsString,
    /// With the program's own name first.
    pub arguments: Vec<OsString>,
    pub folder: OsString,
    /// Besides the harness's own.
    pub variables: Vec<(String, OsString)>,
    pub memory_mb: Option<u64>,
}

/// The program's number, or that of the system's error.
pub type Started = Result<i32, i32>;

/// How a program ended.
#[derive(Serialize, Deserialize)]
pub struct Report {
    /// As `wait` gives it.
    pub status: i32,
    pub excess: Option<Excess>,
    /// Whether the keeper got a signal to stop meanwhile, and so most likely did the program.
    pub was_signalled: bool,
    /// Of all its processes.
    pub cpu_seconds: f64,
    pub peak_bytes: Option<u64>,
}

/// A message is its length and then JSON.
pub struct Link(pub UnixStream);

const DESCRIPTOR_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

impl Link {
    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.0.write_all(&framed(message)?)
    }

    pub fn send_with(
        &mut self,
        message: &impl Serialize,
        descriptors: &[BorrowedFd],
    ) -> io::Result<()> {
        let bytes = framed(message)?;
        let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(descriptors));
        let data = [IoSlice::new(&bytes)];
        let sent =
            retry_on_intr(|| net::sendmsg(&self.0, &data, &mut control, SendFlags::empty()))?;
        self.0.write_all(&bytes[sent..])
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        self.receive_with(&mut Vec::new())
    }

    /// Adds the descriptors that came with the message to `descriptors`.
    pub fn receive_with<T: DeserializeOwned>(
        &mut self,
        descriptors: &mut Vec<OwnedFd>,
    ) -> io::Result<T> {
        let mut length = [0; size_of::<usize>()];
        let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut data = [IoSliceMut::new(&mut length)];
        let received =
            retry_on_intr(|| net::recvmsg(&self.0, &mut data, &mut control, RecvFlags::empty()))?;
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(passed) = message {
                descriptors.extend(passed);
            }
        }
        for descriptor in descriptors {
            fcntl_setfd(descriptor, FdFlags::CLOEXEC)?;
        }
        self.0.read_exact(&mut length[received.bytes..])?;
        let mut json = vec![0; usize::from_ne_bytes(length)];
        self.0.read_exact(&mut json)?;
        Ok(serde_json::from_slice(&json)?)
    }
}

fn framed(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let json = serde_json::to_vec(message)?;
    Ok([&json.len().to_ne_bytes(), &json[..]].concat())
}
