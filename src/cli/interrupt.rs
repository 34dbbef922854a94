//! Ctrl-C and its kin.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::events;
use crate::{Cancel, Error, Result};

pub const EXIT_CODE: u8 = 130;
/// Long enough for finished rows to be saved, and short enough that Ctrl-C takes under a second.
pub const GRACE: Duration = Duration::from_millis(700);

static FAREWELL: Mutex<Option<String>> = Mutex::new(None);

/// A switch that the signals set. With `grace`, the process is ended that much later, even if a
/// solver never looks at the switch. That is safe because every file is replaced in one step.
pub fn catch(grace: Option<Duration>, farewell: Option<&str>) -> Result<Cancel> {
    *FAREWELL.lock().unwrap_or_else(PoisonError::into_inner) = farewell.map(str::to_owned);
    // A signal that the caller has set to be ignored, as `nohup` does with a hang-up, stays
    // ignored.
    let mut wanted = vec![SIGINT, SIGTERM];
    if !is_ignored(SIGHUP) {
        wanted.push(SIGHUP);
    }
    let mut signals = Signals::new(wanted)
        .map_err(|cause| Error::Failed(format!("cannot catch Ctrl-C: {cause}")))?;
    let cancel = Cancel::default();
    let switch = cancel.clone();
    std::thread::spawn(move || {
        for _ in signals.forever() {
            switch.cancel();
            if let Some(grace) = grace {
                std::thread::sleep(grace);
                say_farewell();
                signal_hook::low_level::exit(EXIT_CODE.into());
            }
        }
    });
    Ok(cancel)
}

/// Says how to go on, once.
pub fn say_farewell() {
    let mut farewell = FAREWELL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(text) = farewell.take() {
        events::note_step(text);
    }
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: a zeroed `sigaction` is valid, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
