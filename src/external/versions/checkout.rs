//! Writing a commit's files into a folder of their own, with those of its submodules.
//!
//! The folder becomes a repository that borrows the user's objects, so a build can ask git for its
//! commit. `git worktree` would do that too, but writes to the user's repository.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::git::{Repository, git, output};

impl Repository {
    pub(super) fn check_out(&self, hash: &str, folder: &Path) -> Result<(), String> {
        self.lend_objects(folder)?;
        // This runs in the user's repository, for its filters, and so that a partial clone can fetch.
        let mut write_files = git(&self.root);
        for setting in ["core.sparseCheckout", "core.splitIndex", "core.fsmonitor"] {
            write_files.args(["-c", &format!("{setting}=false")]);
        }
        write_files
            .env("GIT_INDEX_FILE", folder.join(".git/index"))
            .arg("--work-tree")
            .arg(folder)
            .args([
                "read-tree",
                "--reset",
                "-u",
                "--no-recurse-submodules",
                hash,
            ]);
        output(&mut write_files)?;
        output(git(folder).args(["update-ref", "--no-deref", "HEAD", hash]))?;
        self.check_out_submodules(hash, folder)
    }

    fn lend_objects(&self, folder: &Path) -> Result<(), String> {
        let cannot_write = |cause| format!("cannot write {}: {cause}", folder.display());
        fs::create_dir_all(folder).map_err(cannot_write)?;
        let format = self.ask(&["rev-parse", "--show-object-format"])?;
        output(git(folder).args(["init", "--template=", "--object-format", &format]))?;
        let own = folder.join(".git");
        let objects = self.git_path("objects")?;
        fs::write(
            own.join("objects/info/alternates"),
            objects.as_os_str().as_bytes(),
        )
        .map_err(cannot_write)?;
        let shallow = self.git_path("shallow")?;
        if shallow.exists() {
            fs::copy(shallow, own.join("shallow")).map_err(cannot_write)?;
        }
        // For a build that calls `git describe`. Most need no tags, so a failure is no matter.
        let tags = ["--no-recurse-submodules", "refs/tags/*:refs/tags/*"];
        let _ = output(git(folder).arg("fetch").arg(&self.root).args(tags));
        Ok(())
    }

    /// A submodule comes from the user's copy of it, or else from its address.
    fn check_out_submodules(&self, hash: &str, folder: &Path) -> Result<(), String> {
        let listing = output(git(&self.root).args(["ls-tree", "-r", "-z", hash]))?;
        let entries = listing.split(|&byte| byte == 0);
        for entry in entries.filter_map(|entry| entry.strip_prefix(b"160000 commit ")) {
            let (pinned, path) = entry.split_at(hash.len());
            let pinned = String::from_utf8_lossy(pinned);
            let path = Path::new(OsStr::from_bytes(&path[1..]));
            let has_it = |own: &Self| own.root != self.root && own.resolve(&pinned).is_ok();
            match Self::find(&self.root.join(path)).ok().filter(has_it) {
                Some(submodule) => submodule.check_out(&pinned, &folder.join(path))?,
                None => self.clone_submodule(path, folder)?,
            }
        }
        Ok(())
    }

    fn clone_submodule(&self, path: &Path, folder: &Path) -> Result<(), String> {
        // A submodule's address may be relative to this one.
        let origin = self.ask(&["config", "remote.origin.url"]);
        let origin = origin.unwrap_or_else(|_| self.root.display().to_string());
        output(git(folder).args(["config", "remote.origin.url", &origin]))?;
        let update = ["submodule", "update", "--init", "--recursive", "--"];
        let cloned = output(git(folder).args(update).arg(path));
        cloned.map(drop).map_err(|cause| {
            format!(
                "the submodule {} is not at hand; run `git submodule update --init --recursive`, \
                 and `git fetch` within it; {cause}",
                path.display()
            )
        })
    }
}
