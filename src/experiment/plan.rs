//! What an experiment asks for, with nothing left to look up, and the identity of each of its trials.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::domain::{Engine, Game, Record, Row, TrialId};
use crate::external::{self, Protocol, Watched};
use crate::search::{Limits, Value};
use crate::{Params, files};

/// An experiment as the manifest records it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resolved {
    pub name: String,
    pub game2048: Option<Game2048Spec>,
    pub slider: Option<SliderSpec>,
}

impl Resolved {
    /// The experiment's own folder within `parent`.
    pub fn folder_in(&self, parent: &str) -> PathBuf {
        Path::new(parent).join(files::safe_name(&self.name))
    }

    /// Those of both games.
    pub fn variants(&self) -> impl Iterator<Item = &VariantSpec> {
        self.game2048
            .iter()
            .flat_map(|spec| &spec.variants)
            .chain(self.slider.iter().flat_map(|spec| &spec.variants))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Game2048Spec {
    pub seed: u64,
    pub runs: u64,
    pub variants: Vec<VariantSpec>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SliderSpec {
    /// Where the puzzles came from.
    pub dataset: String,
    pub puzzles: u64,
    pub penalty: u64,
    pub variants: Vec<VariantSpec>,
}

/// One solver with one value for each parameter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VariantSpec {
    pub label: Arc<str>,
    /// What the label starts with.
    pub name: String,
    pub solver: Arc<str>,
    /// The solver's behaviour version.
    pub version: u32,
    pub params: Params,
    pub limits: Limits,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub watched: Vec<Watched>,
}

impl VariantSpec {
    /// Whether the program played games of its own, and its rows are only what it said of them.
    pub fn is_self_reported(&self) -> bool {
        let protocol = self.params.0.get("protocol");
        &*self.solver == external::SOLVER
            && protocol == Some(&Value::Text(Protocol::OutputTxt.name().into()))
    }
}

pub struct Variant<G: Game> {
    pub spec: VariantSpec,
    pub engine: Arc<dyn Engine<G>>,
    params_json: Arc<str>,
    /// A hash of all that decides the variant's results. Its label is not part of that.
    identity: [u8; 32],
}

impl<G: Game> Variant<G> {
    pub fn new(spec: VariantSpec, engine: Arc<dyn Engine<G>>) -> Self {
        // Stored rows are found by this hash, so its recipe is part of the results format.
        let contents = (
            G::NAME,
            &spec.solver,
            spec.version,
            &spec.params,
            spec.limits,
            &spec.watched,
        );
        let identity =
            blake3::hash(&serde_json::to_vec(&contents).expect("these types always serialise"))
                .into();
        Self {
            params_json: spec.params.json().into(),
            identity,
            spec,
            engine,
        }
    }

    pub fn trial(&self, input: &G::Input) -> TrialId {
        let hash = blake3::keyed_hash(&self.identity, G::contents(input).as_ref());
        let [high, low, ..] = bytemuck::cast::<_, [u64; 4]>(*hash.as_bytes()).map(u64::from_be);
        TrialId(high, low)
    }

    /// Names a row after this variant and an input, whatever they were called when it was computed.
    pub fn claim(&self, row: &mut Row<G::Record>, input: &G::Input) {
        (row.variant, row.solver) = (Arc::clone(&self.spec.label), Arc::clone(&self.spec.solver));
        row.params = Arc::clone(&self.params_json);
        row.game.describe(&self.spec.params);
        G::identify(&mut row.game, input);
    }
}

/// One game's trials: every variant on every input.
pub struct Plan<G: Game> {
    pub variants: Vec<Variant<G>>,
    /// In the order of the table's rows.
    pub inputs: Vec<G::Input>,
}

impl<G: Game> Default for Plan<G> {
    fn default() -> Self {
        Self {
            variants: Vec::new(),
            inputs: Vec::new(),
        }
    }
}

impl<G: Game> Plan<G> {
    pub(super) fn specs(&self) -> Vec<VariantSpec> {
        self.variants
            .iter()
            .map(|variant| variant.spec.clone())
            .collect()
    }
}
