//! Stored results, as the library's users have them.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::OnceLock;

use polars::prelude::DataFrame;

use super::Solvers;
use crate::analysis::{self, Question, Sides};
use crate::domain::{RowOf, Runnable};
use crate::games::game2048::Game2048;
use crate::games::slider::Slider;
use crate::games::tasks::Tasks;
use crate::report::Length;
use crate::store::StoredResults;
use crate::{
    Comparison, Error, Game2048Record, Result, Row, SliderRecord, TaskRecord, Verification,
};

/// The rows of one experiment.
#[derive(Debug)]
pub struct Results {
    /// Nothing in it changes but for columns being loaded, so a panic leaves it whole.
    pub(crate) stored: AssertUnwindSafe<StoredResults>,
    game2048: OnceLock<Vec<Row<Game2048Record>>>,
    slider: OnceLock<Vec<Row<SliderRecord>>>,
    tasks: OnceLock<Vec<Row<TaskRecord>>>,
}

/// How to compare two variants. Start from the default and set what you need.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CompareOptions<'a> {
    /// Takes B from other results.
    pub against: Option<&'a Results>,
    /// The game, named as its section of an experiment is, where several have both labels.
    pub game: Option<&'a str>,
    /// A column, such as `seconds`, `max_tile` or `metric_depth`. The default is `score`.
    pub measure: Option<&'a str>,
    /// Which way is better. For a metric, the verdict is otherwise `Higher` or `Lower`.
    pub higher_is_better: Option<bool>,
    /// A difference that is too small to matter, such as `5%` or `200`. The verdict can then be
    /// `Equivalent`, and only a loss beyond it is a regression.
    pub margin: Option<&'a str>,
}

impl Results {
    pub(crate) fn new(stored: StoredResults) -> Self {
        Self {
            stored: AssertUnwindSafe(stored.into_memory()),
            game2048: OnceLock::new(),
            slider: OnceLock::new(),
            tasks: OnceLock::new(),
        }
    }

    /// Reads a results folder.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        StoredResults::read(folder.as_ref(), &Solvers::built_in().domains()).map(Self::new)
    }

    /// A game's whole table, with the columns of its parquet file. The game is named as its section
    /// of an experiment is.
    ///
    /// ```
    /// let results = harness::Results::open("tests/fixtures/v2/stored")?;
    /// let table: harness::polars::frame::DataFrame = results.table("game2048")?;
    /// let scores = table["score"].i64().unwrap();
    /// assert_eq!(scores.get(0), Some(results.game2048()[0].game.score as i64));
    /// # Ok::<(), harness::Error>(())
    /// ```
    pub fn table(&self, game: &str) -> Result<DataFrame> {
        let game = analysis::find_game(game, &self.stored.games)?;
        let lacks = || {
            Error::in_file(
                &self.stored.folder,
                format!("has no `{}` table", game.info().key),
            )
        };
        Ok(self.stored.of_game(game).ok_or_else(lacks)?.table.frame())
    }

    /// The 2048 table.
    pub fn game2048(&self) -> &[Row<Game2048Record>] {
        self.game2048.get_or_init(|| {
            let mut rows = self.records::<Game2048>();
            // A record is equal to that of the same game in another run, so it holds no time.
            rows.iter_mut()
                .for_each(|row| row.game.slowest_move_seconds = None);
            rows
        })
    }

    /// The Tile-Slider table.
    pub fn slider(&self) -> &[Row<SliderRecord>] {
        self.slider.get_or_init(|| self.records::<Slider>())
    }

    /// The tasks table.
    pub fn tasks(&self) -> &[Row<TaskRecord>] {
        self.tasks.get_or_init(|| self.records::<Tasks>())
    }

    fn records<G: Runnable>(&self) -> Vec<RowOf<G>> {
        let section = self.stored.of_game(G::GAME);
        section
            .map(|section| Row::all_of(section.table.rows()))
            .unwrap_or_default()
    }

    /// Tests whether the variant labelled `b` is better than `a`, as `harness compare` does.
    ///
    /// ```
    /// use harness::{CompareOptions, Results, Verdict};
    ///
    /// # let scratch = tempfile::tempdir().unwrap();
    /// # let mut options = harness::RunOptions::default();
    /// # options.results = Some(scratch.path().into());
    /// # let solvers = harness::Solvers::built_in();
    /// # let experiment = harness::Experiment::load("experiments/quick.yaml", &solvers)?;
    /// let results: Results = experiment.run(&options)?;
    /// let (a, b) = ("dijkstra(depth=0)", "dijkstra(depth=2)");
    /// let comparison = results.compare(a, b, &CompareOptions::default())?;
    /// assert_eq!(comparison.verdict(), Verdict::Better);
    /// # Ok::<(), harness::Error>(())
    /// ```
    pub fn compare(&self, a: &str, b: &str, options: &CompareOptions) -> Result<Comparison> {
        let folders = Sides {
            a: &*self.stored,
            b: &*options.against.unwrap_or(self).stored,
        };
        let question = Question {
            game: options.game,
            measure: options.measure,
            higher_is_better: options.higher_is_better,
            margin: options.margin,
            by: None,
        };
        let solvers = Solvers::built_in();
        analysis::compare_labels(
            folders,
            Sides { a, b },
            question,
            &solvers.each(|listed| listed.catalogue),
        )
        .map(|compared| compared.overall)
    }

    /// Replays the rows, as `harness verify` does. With `sample`, only that many games are played
    /// again, and always the same ones.
    pub fn verify(&self, sample: Option<usize>) -> Result<Verification> {
        Solvers::built_in().verify(&self.stored, sample)
    }

    /// Draws the report into a folder. It replaces only files that an earlier report wrote there.
    pub fn write_report(&self, folder: impl AsRef<Path>) -> Result<()> {
        Solvers::built_in()
            .write_report(&self.stored, folder.as_ref(), Length::Full)
            .map(drop)
    }
}
