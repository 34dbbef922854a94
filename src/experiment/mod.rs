//! A YAML file becomes a plan for each game: checked variants, their inputs and a schedule.

mod baseline;
mod bisect;
mod captions;
mod cases;
pub mod draft;
pub mod evaluation;
mod file;
mod game;
mod gate;
mod inquiry;
mod item;
mod options;
mod plan;
mod program;
mod race;
mod revisions;
mod schedule;
mod section;
mod seeds;
mod settings;
mod spec;
mod sweep;
#[cfg(test)]
mod tests;
mod tuned;
mod tuning;
mod variant;
mod yaml;

pub use baseline::{Baseline, Counterparts};
pub use bisect::{BisectRecord, Candidate};
pub use captions::Captions;
pub use file::{ExperimentFile, FILE_LIMIT};
pub use game::{Configurable, Flags, SectionReader, SectionSource};
pub use gate::{GateRecord, GatedPair};
pub use inquiry::{BisectQuestion, GateQuestion, Inquiry};
pub use options::ProgramKey;
pub use plan::{AnyPlan, InputFiles, Plan};
pub use race::{Goal, RaceRecord};
pub use schedule::{Conclusion, Played, Schedule, TrialResult, Trials};
pub use section::{MAX_TRIALS, MAX_VARIANTS, Section};
pub use seeds::{SeedKeys, Seeds};
pub use settings::{MAX_SEED, choice, count, number, switch};
pub use spec::{ExperimentSpec, SectionSpec, VariantSpec};
pub use tuning::{Search, TunedParameter, TuningRecord};
pub use variant::{Identity, Variant};
pub use yaml::{Content, Fault, Node};
