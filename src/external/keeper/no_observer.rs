//! Stands in for the observer on systems that have no way to observe.

use super::link::{Overhead, Sight};

pub enum Observer {}

impl Observer {
    pub fn start() -> Option<Self> {
        None
    }

    pub fn overhead(&self) -> Overhead {
        match *self {}
    }

    pub fn peek(&self) -> Sight {
        match *self {}
    }

    pub fn take(&self) -> Sight {
        match *self {}
    }
}
