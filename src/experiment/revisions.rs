//! The keys `build` and `commit`, which say what an outside program is made from.

use std::sync::Arc;

use super::VariantSpec;
use super::section::Site;
use super::sweep::Sweep;
use super::yaml::{Fault, Fields, Node};
use crate::domain::Label;
use crate::external::{Builds, Checkout};
use crate::search::ParamValue;

/// The key, and the parameter that it becomes.
pub const COMMIT: &str = "commit";
const NAME_IS_TAKEN: &str = "`commit` names the commit here, so give that argument another name";

#[derive(Clone)]
pub struct SourceKeys {
    build: Option<Node>,
    pub commit: Option<Node>,
}

impl SourceKeys {
    pub fn take(fields: &mut Fields) -> Self {
        Self {
            build: fields.take("build").cloned(),
            commit: fields.take(COMMIT).cloned(),
        }
    }

    pub fn script(&self) -> Result<Option<&str>, Fault> {
        self.build
            .as_ref()
            .map(|node| node.text("build"))
            .transpose()
    }

    /// Adds the commits to the sweeps of `args`, as they were typed.
    pub fn add_sweep(&self, sweeps: &mut Vec<Sweep>) -> Result<(), Fault> {
        let Some(node) = &self.commit else {
            return Ok(());
        };
        if sweeps.iter().any(|sweep| sweep.name == COMMIT) {
            return Err(node.fault(NAME_IS_TAKEN));
        }
        let revisions = node
            .items(COMMIT)?
            .iter()
            .map(|own| own.text(COMMIT).map(String::from));
        sweeps.insert(
            0,
            Sweep::listed(COMMIT, revisions.collect::<Result<_, _>>()?),
        );
        Ok(())
    }

    /// Does nothing for an item that has only commits.
    pub fn build_work_tree(&self, builds: &Builds) -> Result<(), Fault> {
        let (Some(node), None) = (&self.build, &self.commit) else {
            return Ok(());
        };
        let built = builds.build_work_tree(node.text("build")?);
        built.map_err(|cause| node.fault(cause))
    }

    /// Builds a revision, and makes `spec` that of its commit. The label shows the revision as it
    /// was written, and the parameter has its hash, so rows follow a commit under any name.
    pub fn check_out(
        &self,
        revision: &str,
        label: &Label,
        spec: &mut VariantSpec,
        site: &Site,
        command: &Node,
    ) -> Result<Arc<Checkout>, Fault> {
        let key = self
            .commit
            .as_ref()
            .or(self.build.as_ref())
            .unwrap_or(command);
        let mut label = label.clone();
        if label
            .params
            .insert(COMMIT.into(), revision.into())
            .is_some()
        {
            return Err(key.fault(NAME_IS_TAKEN));
        }
        let checkout = site.builds.checkout(revision, self.script()?);
        let checkout = checkout.map_err(|cause| key.fault(cause))?;
        spec.label = label.to_string().into();
        spec.params
            .insert(COMMIT, ParamValue::Text(checkout.hash.clone()));
        spec.commit = Some(checkout.hash.clone());
        Ok(checkout)
    }
}
