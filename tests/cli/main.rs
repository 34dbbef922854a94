//! Tests that drive the real programs. They are one crate, because each would take seconds to link.

mod as_typed;
mod bad_input;
mod compare;
mod damage;
mod examples;
mod external;
mod formats;
mod layers;
mod library;
mod observed;
mod ordinary_files;
mod players;
mod released;
mod report;
mod resume;
mod sandbox;
mod shards;
mod signatures;
mod stale;
mod terminal;
mod tools;
mod trouble;
mod unfinished;
mod verify;
