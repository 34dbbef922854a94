//! What the harness needs of a game, an adapter for each game, and the list of solvers.

pub mod columns;
mod label;
mod row;
mod solvers;

use std::sync::Arc;

pub use self::label::Label;
pub use self::row::{Attempt, Outcome, Record, Row, TrialId, all_columns};
pub use self::solvers::{Entry, Ready, Solvers};
use crate::Cancel;
use crate::external::{Program, Protocol};
pub use crate::games::game2048::domain::{Game2048, Game2048Record};
pub use crate::games::slider::domain::{Slider, SliderRecord};
use crate::search::Limits;

/// The runner and the store are written once, over this trait.
pub trait Game: Sized + 'static {
    /// Names the game's section of an experiment and its table.
    const NAME: &str;
    /// The game's name in a sentence.
    const TITLE: &str;
    /// What one trial of a variant is called.
    const TRIAL: &str;
    /// The ways that an outside program can play, the default first.
    const PROTOCOLS: &[Protocol];

    /// What a variant is tried on: a seed or a puzzle.
    type Input: Clone + Send + Sync;
    /// The game's own columns.
    type Record: Record;

    /// An input's contents, which a trial's identity covers.
    fn contents(input: &Self::Input) -> impl AsRef<[u8]>;
    /// A guess at an input's cost, relative to the others'.
    fn effort(input: &Self::Input) -> f64;
    /// Fills in the columns that say which input was tried.
    fn identify(record: &mut Self::Record, input: &Self::Input);
    fn entries(solvers: &Solvers) -> &[Entry<Self>];
    fn external(program: Program) -> Arc<dyn Engine<Self>>;
}

/// Receives the index of an input and its result.
pub type Done<'a, G> = &'a mut dyn FnMut(usize, Attempt<<G as Game>::Record>);

/// A variant that is ready to be tried, from any thread.
pub trait Engine<G: Game>: Send + Sync {
    /// Tries each input, and reports every one that is not cancelled. Under a time limit there is only one.
    fn run(&self, inputs: &[G::Input], limits: Limits, cancel: &Cancel, done: Done<G>);

    /// How many inputs it pays to pass at once.
    fn batch(&self) -> usize {
        1
    }

    /// Whether all the variant's trials must be started by one process.
    fn is_indivisible(&self) -> bool {
        false
    }
}
