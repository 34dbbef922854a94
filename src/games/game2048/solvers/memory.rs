//! Memory for large tables.

use memmap2::MmapMut;

use crate::files::MIB;
use crate::{Error, Result};

/// Aligned to a page.
pub fn zeroed(bytes: usize) -> Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes).map_err(|cause| {
        let size = bytes as u64 / MIB;
        Error::Failed(format!("cannot get {size} MiB of memory: {cause}"))
    })?;
    // Reads are scattered, so small pages would miss the TLB nearly every time. It is
    // only a hint.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}
