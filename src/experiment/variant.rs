//! A variant that is ready to be tried, and the identity of each of its trials.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::VariantSpec;
use super::program::ARGUMENTS;
use super::spec::Replicate;
use crate::Cancel;
use crate::domain::{
    Attempt, AttemptOf, Domain, Done, Engine, Input, Label, MakeEngine, Registry, Row, RowOf,
    Runnable, SolverEntry, TrialId,
};
use crate::external::{Guard, Program, Watched};
use crate::privacy::{Secrets, all_without_home, expand_home, without_home};
use crate::search::metrics::{self, MOST_METRICS};
use crate::search::{Limits, ParamValue};

pub struct Variant<G: Runnable> {
    /// As results record it, without home paths or the values of `env`. Replicates share one.
    pub spec: VariantSpec,
    pub engine: Arc<dyn Engine<G>>,
    /// Set if it is an outside program.
    pub program: Option<Arc<Program>>,
    /// Whether the user has said that an outside program's stored rows may be used again.
    pub is_reused: bool,
    /// What is likely, but not surely, a mistake in its item.
    pub warnings: Vec<String>,
    /// The spec with nothing left out, from which its identity follows.
    whole_spec: VariantSpec,
    /// For the files that must stay as they are while it is tried.
    pub guards: Vec<Guard>,
    params_json: Arc<str>,
    full_label: Arc<str>,
    identity: Identity,
    /// Those that its trials have reported so far.
    metric_names: Mutex<BTreeSet<Arc<str>>>,
}

/// A hash of all that decides a variant's results. Its label is not part of that.
#[derive(Clone, Copy)]
pub struct Identity([u8; 32]);

impl Identity {
    /// Stored rows are found by this hash, so its recipe is part of the results format.
    fn of(game: &dyn Domain, spec: &VariantSpec) -> Self {
        let key = game.info().key;
        let contents = (
            key,
            &spec.solver,
            spec.version,
            &spec.params,
            spec.limits,
            &spec.watched,
        );
        let json = if spec.options.is_empty() {
            serde_json::to_vec(&contents)
        } else {
            serde_json::to_vec(&(contents, &spec.options))
        };
        let json = json.expect("these types always serialise");
        Self(blake3::hash(&json).into())
    }

    /// `contents` are the input's.
    pub fn trial(self, contents: &[u8]) -> TrialId {
        let hash = blake3::keyed_hash(&self.0, contents);
        let first_half = hash.as_bytes().first_chunk().expect("a hash has 32 bytes");
        u128::from_be_bytes(*first_half).into()
    }
}

impl<G: Runnable> Variant<G> {
    pub fn new(spec: VariantSpec, engine: Arc<dyn Engine<G>>) -> Self {
        let mut shown = all_without_home(spec.clone());
        shown.hide_variables(&mut Secrets::default());
        Self {
            params_json: shown.params.json().into(),
            full_label: Arc::clone(&shown.label),
            identity: Identity::of(G::GAME, &spec),
            spec: shown,
            whole_spec: spec,
            is_reused: false,
            warnings: Vec::new(),
            engine,
            program: None,
            guards: Vec::new(),
            metric_names: Mutex::default(),
        }
    }

    pub fn of_program(
        mut spec: VariantSpec,
        program: Program,
        engine: MakeEngine<G>,
    ) -> Result<Self, String> {
        let guards = program.input_guards()?;
        spec.watched = guards.iter().map(|guard| guard.watched.clone()).collect();
        let program = Arc::new(program);
        let engine = engine(Arc::clone(&program), &spec.options);
        Ok(Self {
            program: Some(program),
            guards,
            ..Self::new(spec, engine)
        })
    }

    /// A listed solver with the parameters of a label. Paths among them start from `folder`.
    pub fn of_solver(
        solver: &SolverEntry<G>,
        label: &Label,
        limits: Limits,
        folder: &Path,
    ) -> Result<Self, String> {
        let params = solver.description.resolve(&label.params)?;
        let ready = (solver.prepare)(&params, folder)?;
        let spec = VariantSpec {
            label: label.to_string().into(),
            name: label.name.clone(),
            solver: solver.description.name.as_str().into(),
            version: solver.description.version,
            params,
            limits,
            watched: ready.watched,
            is_added: ready.is_added,
            ..VariantSpec::default()
        };
        Ok(Self {
            guards: ready.guards,
            ..Self::new(spec, ready.engine)
        })
    }

    /// Gives the replicates of one variant its label, and one spec that lacks the arguments which
    /// vary among them. Each keeps its own identity, and its own `params` in its rows.
    pub fn pool<'a>(all: &mut [Self], label: &Label, varied: impl Iterator<Item = &'a str>) {
        let replicate = |own: &Self| Replicate {
            label: Arc::clone(&own.spec.label),
            params: Arc::clone(&own.params_json),
        };
        let mut spec = VariantSpec {
            label: without_home(&label.to_string()).into(),
            replicates: all.iter().map(replicate).collect(),
            ..all[0].spec.clone()
        };
        varied.for_each(|name| spec.params.remove(name));
        spec.options.remove(ARGUMENTS);
        for own in all {
            own.spec = spec.clone();
        }
    }

    /// Its label with any arguments under `replicates`, which no other has.
    pub fn full_label(&self) -> &str {
        &self.full_label
    }

    /// Some variants, in runs that are the replicates of one, or just one.
    pub fn pools(all: &[Arc<Self>]) -> impl Iterator<Item = &[Arc<Self>]> {
        all.chunk_by(|a, b| a.spec.label == b.spec.label)
    }

    /// Stands in for one that could not be made. Each of its trials is an error.
    pub fn failing(label: &Label, cause: String) -> Self {
        struct Failing(String);
        impl<G: Runnable> Engine<G> for Failing {
            fn run(&self, inputs: &[G::Input], _: Limits, _: &Cancel, done: Done<G>) {
                for index in 0..inputs.len() {
                    done(index, Attempt::error(self.0.clone()));
                }
            }
        }
        let spec = VariantSpec {
            label: label.to_string().into(),
            name: label.name.clone(),
            ..VariantSpec::default()
        };
        Self::new(spec, Arc::new(Failing(cause)))
    }

    /// The variant that a label on a command line stands for.
    pub fn of_label(label: &str, limits: Limits, solvers: &Registry<G>) -> Result<Self, String> {
        let label: Label = label.parse()?;
        let solver = solvers.find(&label.name)?;
        Self::of_solver(solver, &label, limits, Path::new(""))
    }

    /// Whether it is a program whose process serves many trials.
    pub fn lasts(&self) -> bool {
        self.program.as_ref().is_some_and(|program| program.lasts())
    }

    /// Equal for the variants that run one program with different `args`.
    pub fn program_name(&self) -> String {
        let VariantSpec {
            params, options, ..
        } = &self.spec;
        let [function, cwd] = ["function", "cwd"].map(|key| options.get(key));
        format!("{:?}", (params.get("command"), function, cwd))
    }

    pub fn trial(&self, input: &G::Input) -> TrialId {
        self.identity.trial(&self.contents(input))
    }

    /// What a trial's identity covers of an input.
    pub fn contents(&self, input: &G::Input) -> Vec<u8> {
        match &self.program {
            Some(program) => input.contents_for(program),
            None => input.contents(),
        }
    }

    /// What it would be known by with other limits, and perhaps other watched files.
    pub fn identity_with(&self, limits: Limits, watched: Option<&[Watched]>) -> Identity {
        let mut spec = self.whole_spec.clone();
        spec.limits = limits;
        if let Some(watched) = watched {
            spec.watched = watched.into();
        }
        Identity::of(G::GAME, &spec)
    }

    /// What it was known by while a file that it reads had the path of `former`. `None` unless it
    /// reads a file with those contents from another path.
    pub fn identity_before_renaming(&self, former: &Watched) -> Option<Identity> {
        let former_path = expand_home(&former.path).to_string_lossy().into_owned();
        let mut spec = self.whole_spec.clone();
        let is_renamed = |file: &&mut Watched| file.hash == former.hash && file.path != former_path;
        let file = spec.watched.iter_mut().find(is_renamed)?;
        let path = std::mem::replace(&mut file.path, former_path.clone());
        for value in spec.params.0.values_mut() {
            if matches!(value, ParamValue::Text(text) if *text == path) {
                *value = ParamValue::Text(former_path.clone());
            }
        }
        Some(Identity::of(G::GAME, &spec))
    }

    /// An outside program's list of files. Fails if one has changed that must stay as it is.
    fn check_files(&self) -> Result<Option<Arc<str>>, String> {
        self.guards.iter().try_for_each(Guard::check)?;
        let program = self.program.as_ref();
        program
            .map(|program| program.named.after_trial())
            .transpose()
    }

    /// Leaves out the metrics that would take the variant past the limit on their names.
    fn limit_metrics(&self, attempt: &mut AttemptOf<G>) {
        if attempt.extras.metrics.is_empty() {
            return;
        }
        let mut known = (self.metric_names.lock()).unwrap_or_else(PoisonError::into_inner);
        let is_too_many = |name: &Arc<str>, _: &mut f64| {
            if known.len() < MOST_METRICS {
                known.insert(Arc::clone(name));
            }
            !known.contains(name)
        };
        let dropped = attempt.extras.metrics.extract_if(.., is_too_many);
        if let Some((name, _)) = dropped.last() {
            attempt.warn(&metrics::left_out(&name, metrics::TOO_MANY));
        }
    }

    /// The row of an attempt on an input.
    pub fn row(&self, input: &G::Input, mut attempt: AttemptOf<G>) -> RowOf<G> {
        match self.check_files() {
            Ok(files) => attempt.extras.files = files,
            Err(reason) => attempt = Attempt::error(reason),
        }
        self.limit_metrics(&mut attempt);
        let shareable = |text: &str| match &self.program {
            Some(program) => Arc::from(program.shareable(text)),
            None => without_home(text).into(),
        };
        attempt.extras.stderr = attempt.extras.stderr.as_deref().map(shareable);
        let mut row = Row {
            trial: self.trial(input),
            run: 0,
            batch: None,
            circumstances: None,
            variant: Arc::clone(&self.spec.label),
            solver: Arc::clone(&self.spec.solver),
            params: Arc::clone(&self.params_json),
            extras: attempt.extras.shared(),
            outcome: attempt.outcome,
            detail: attempt.detail.as_deref().map(shareable),
            generated: attempt.generated,
            expanded: attempt.expanded,
            seconds: attempt.times.wall,
            cpu_seconds: attempt.times.cpu,
            game: attempt.record,
        };
        G::describe(&self.spec.params, &mut row.game);
        G::identify(input, &mut row.game);
        row
    }

    /// A row named after this variant and an input, whatever they were called when it was made.
    pub fn relabelled(&self, row: &RowOf<G>, input: &G::Input) -> RowOf<G> {
        debug_assert_eq!(row.trial, self.trial(input));
        let mut row = row.clone();
        if row.variant != self.spec.label || row.params != self.params_json {
            row.variant = Arc::clone(&self.spec.label);
            row.params = Arc::clone(&self.params_json);
            G::describe(&self.spec.params, &mut row.game);
        }
        G::identify(input, &mut row.game);
        row
    }
}
