//! Coloured text for a terminal.

use std::io::{self, IsTerminal};
use std::sync::LazyLock;

/// Whether stdout may be coloured.
pub fn has_colour() -> bool {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    io::stdout().is_terminal()
        && !is_refused
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Two of the 256 terminal colours.
#[derive(Clone, Copy)]
pub struct Colours {
    pub text: u8,
    pub background: u8,
}

/// Text in colour, where that is wanted.
pub fn painted(contents: &str, Colours { text, background }: Colours) -> String {
    static HAS_COLOUR: LazyLock<bool> = LazyLock::new(has_colour);
    if *HAS_COLOUR {
        format!("\x1b[38;5;{text};48;5;{background}m{contents}\x1b[0m")
    } else {
        contents.into()
    }
}
