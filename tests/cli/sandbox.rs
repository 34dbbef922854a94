//! A scratch folder to run the programs in.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use harness::Results;
use harness::polars::prelude::{AnyValue, DataFrame, ParquetReader, ParquetWriter, SerReader};
pub use rustix::process::Signal;
use rustix::process::{Pid, kill_process};
use serde_json::Value;

pub const HARNESS: &str = env!("CARGO_BIN_EXE_harness");
pub const GAME: &str = env!("CARGO_BIN_EXE_2048");
/// `URD` solves it.
pub const PUZZLE: &str = "4 4\n...#\n#...\n..#.\n.#.#\n2\n0 0 1 2\n3 0 2 1\n";
pub const SMALL: &str = "\
game2048:
  runs: 6
  solvers:
    - solver: dijkstra
      propagation: [max, avg]
      depth: [1, 2]
slider:
  dataset: { generate: { count: 5, seed: 3 } }
  limits: { states: 3000 }
  solvers:
    - solver: [bfs, greedy]
";

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "`{text}` in {self:#?}"
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With an experiment in `e.yaml`.
    pub fn with(experiment: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("e.yaml", experiment);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn script(&self, name: &str, body: &str) {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "no `{old}` in {name}");
        self.write(name, self.read(name).replacen(old, new, 1));
    }

    pub fn copy_in(&self, from: &str, to: &str) {
        for (name, bytes) in files_below(&project(from)) {
            self.write(&format!("{to}/{name}"), bytes);
        }
    }

    /// Builds `./bot`, which plays the first legal move of those in `order`.
    pub fn build_bot(&self, order: &str) {
        let source = project("tests/bots/corner.c");
        self.shell(&format!("cc -O1 -DORDER='\"{order}\"' {source:?} -o bot"))
            .exits(0);
    }

    /// Every file, with its contents.
    pub fn snapshot(&self) -> BTreeMap<String, Vec<u8>> {
        files_below(self.0.path())
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, args: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shlex::split(args).unwrap())
            .current_dir(self.0.path())
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, args: &str) -> Ran {
        self.command(HARNESS, args).output().unwrap().into()
    }

    /// Runs a shell line in which `$0` is `harness` and `$1` is `2048`.
    pub fn shell(&self, line: &str) -> Ran {
        self.command("sh", "-c")
            .args([line, HARNESS, GAME])
            .output()
            .unwrap()
            .into()
    }

    pub fn start(&self, args: &str) -> Child {
        self.command(HARNESS, args)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub fn results(&self, folder: &str) -> Results {
        Results::open(self.path(folder)).unwrap()
    }

    /// Each row, less what may differ from run to run. There is at least one.
    pub fn rows(&self, folder: &str) -> Vec<Value> {
        let results = self.results(folder);
        let games = results.game2048().iter().map(serde_json::to_value);
        let puzzles = results.slider().iter().map(serde_json::to_value);
        let tasks = results.tasks().iter().map(serde_json::to_value);
        let mut rows: Vec<_> = games
            .chain(puzzles)
            .chain(tasks)
            .map(Result::unwrap)
            .collect();
        assert!(!rows.is_empty());
        for row in &mut rows {
            for key in ["run", "seconds", "cpu_seconds"] {
                row.as_object_mut().unwrap().remove(key).unwrap();
            }
        }
        rows
    }

    /// Kills a run of `results/e` as soon as it has saved some more rows, and checks that it had
    /// not finished by then.
    #[track_caller]
    pub fn kill_during_work(&self, arguments: &str) {
        let saves = || {
            let journal = fs::read_to_string(self.path("results/e/journal/run.log"));
            journal.unwrap_or_default().matches("\nseconds\t").count()
        };
        let before = saves();
        let mut run = self.start(arguments);
        while saves() <= before {
            assert!(
                run.try_wait().unwrap().is_none(),
                "it ended before it could be killed"
            );
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        run.kill().unwrap();
        assert_eq!(run.wait().unwrap().code(), None, "it ended before the kill");
        assert!(saves() > before, "it had written its tables");
    }

    /// A parquet file, as another tool would read it.
    #[track_caller]
    pub fn frame(&self, name: &str) -> DataFrame {
        ParquetReader::new(fs::File::open(self.path(name)).unwrap())
            .finish()
            .unwrap()
    }

    /// Saves a parquet file with polars' own defaults.
    pub fn save_frame(&self, name: &str, mut frame: DataFrame) {
        ParquetWriter::new(fs::File::create(self.path(name)).unwrap())
            .finish(&mut frame)
            .unwrap();
    }

    /// One column of a table of `results/e`.
    #[track_caller]
    pub fn column(&self, table: &str, name: &str) -> Vec<Value> {
        let frame = self.frame(&format!("results/e/{table}.parquet"));
        let to_json = |index| match frame[name].get(index).unwrap() {
            AnyValue::Null => Value::Null,
            AnyValue::Boolean(truth) => truth.into(),
            AnyValue::Int64(integer) => integer.into(),
            AnyValue::Float64(float) => float.into(),
            AnyValue::String(text) => text.into(),
            AnyValue::StringOwned(text) => text.as_str().into(),
            other => panic!("{other} has a type that no table uses"),
        };
        (0..frame.height()).map(to_json).collect()
    }

    #[track_caller]
    pub fn numbers(&self, table: &str, name: &str) -> Vec<f64> {
        let values = self.column(table, name);
        values.iter().map(|value| value.as_f64().unwrap()).collect()
    }

    pub fn summary(&self) -> Value {
        serde_json::from_str(&self.read("report/e/summary.json")).unwrap()
    }

    /// The rows in a journal so far.
    pub fn journalled(&self, name: &str) -> usize {
        let text = fs::read_to_string(self.path(name)).unwrap_or_default();
        text.lines()
            .filter_map(|line| line.split_once('\t'))
            .filter(|(tag, _)| ["game2048", "slider", "tasks"].contains(tag))
            .count()
    }
}

fn files_below(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in walkdir::WalkDir::new(root) {
        let path = entry.unwrap().into_path();
        if !path.is_dir() {
            let name = path.strip_prefix(root).unwrap().display().to_string();
            found.insert(name, fs::read(&path).unwrap());
        }
    }
    found
}

/// The deadline only keeps a broken build from hanging the tests.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(60),
            "waited in vain"
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Sends a signal to a child, and collects its output.
pub fn signal(child: Child, signal: Signal) -> Ran {
    kill_process(Pid::from_child(&child), signal).unwrap();
    finish(child)
}

pub fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, contents) in members {
        writer
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        std::io::Write::write_all(&mut writer, contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
