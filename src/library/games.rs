//! The one list of games, and each stage's work on all of them.

use std::path::Path;

use super::Solvers;
use crate::analysis::{Verifiable, Verification};
use crate::domain::{Catalogue, Domain, Registry};
use crate::experiment::evaluation::Examiner;
use crate::experiment::{Configurable, FILE_LIMIT, Flags, SectionReader};
use crate::report::replay::Replayer;
use crate::report::{self, Length, Overview, Reported};
use crate::runner::{Plans, Playable};
use crate::store::{Journalled, StoredResults};
use crate::{Result, files};

/// A game and its solvers, as each stage sees them.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub game: &'static dyn Domain,
    pub catalogue: &'a dyn Catalogue,
    /// Its section of the file that `harness init` writes.
    pub starter: &'static str,
    pub protocols: fn() -> Vec<&'static str>,
    pub takes_python: bool,
    /// `None` if its trials cannot be replayed.
    pub replayer: Option<&'a dyn Replayer>,
    /// `None` if `harness eval` cannot place a bot in it.
    pub examiner: Option<&'a dyn Examiner>,
    reader: &'a dyn SectionReader<dyn Playable>,
    journalled: &'static dyn Journalled,
    verifiable: &'static dyn Verifiable,
    reported: &'static dyn Reported,
}

impl<'a> Listed<'a> {
    fn of<G: Configurable + Verifiable + Reported>(solvers: &'a Registry<G>) -> Self {
        Self {
            game: G::GAME,
            catalogue: solvers,
            starter: G::STARTER,
            protocols: || G::PROTOCOLS.iter().map(|protocol| protocol.name).collect(),
            takes_python: G::PYTHON_ADAPTER.is_some(),
            replayer: None,
            examiner: None,
            reader: solvers,
            journalled: G::GAME,
            verifiable: G::GAME,
            reported: G::GAME,
        }
    }
}

impl Solvers {
    /// In the order in which reports show them.
    pub(crate) fn games(&self) -> Vec<Listed<'_>> {
        let Self {
            game2048,
            slider,
            tasks,
            ..
        } = self;
        vec![
            Listed {
                replayer: Some(game2048),
                examiner: Some(game2048),
                ..Listed::of(game2048)
            },
            Listed {
                replayer: Some(slider),
                examiner: Some(slider),
                ..Listed::of(slider)
            },
            Listed::of(tasks),
            #[cfg(test)]
            Listed::of(&self.toy),
        ]
    }

    /// One view of each game.
    pub(crate) fn each<'a, T>(&'a self, view: fn(Listed<'a>) -> T) -> Vec<T> {
        self.games().into_iter().map(view).collect()
    }

    pub(crate) fn domains(&self) -> Vec<&'static dyn Domain> {
        self.each(|listed| listed.game)
    }

    pub(crate) fn readers(&self) -> Vec<&dyn SectionReader<dyn Playable>> {
        self.each(|listed| listed.reader)
    }

    /// Reads an experiment file.
    pub(crate) fn load(&self, path: &Path, flags: Flags) -> Result<Plans> {
        Plans::parse(
            files::read_text(path, FILE_LIMIT)?,
            path,
            &self.readers(),
            flags,
        )
    }

    /// `None` unless the folder's newest run is unfinished.
    pub(crate) fn read_partial(&self, folder: &Path) -> Result<Option<StoredResults>> {
        StoredResults::read_partial(
            folder,
            &self.domains(),
            &self.each(|listed| listed.journalled),
        )
    }

    pub(crate) fn verify(
        &self,
        results: &StoredResults,
        sample: Option<usize>,
    ) -> Result<Verification> {
        Verification::of(results, &self.each(|listed| listed.verifiable), sample)
    }

    /// Fails if a report could not be written to the folder, so that a run can say so before its work.
    pub(crate) fn check_report_folder(&self, folder: &Path) -> Result<()> {
        report::check_folder(folder, &self.each(|listed| listed.reported))
    }

    pub(crate) fn write_report(
        &self,
        results: &StoredResults,
        folder: &Path,
        length: Length,
    ) -> Result<Overview> {
        report::write(
            results,
            &self.each(|listed| listed.reported),
            folder,
            length,
        )
    }
}
