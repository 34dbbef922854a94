//! What glibc's allocator does with freed memory.

/// Each trial's tables are freed for the next. To hand their pages back to the system, and fault
/// them in again, can take a tenth of the time.
pub fn keep_freed_memory() {
    keep_blocks_below(32 << 20);
}

/// Columns come and go in all sizes, and the gaps that they leave would add a third to the peak.
pub fn return_freed_memory() {
    keep_blocks_below(1 << 20);
}

fn keep_blocks_below(_bytes: i32) {
    #[cfg(target_env = "gnu")]
    // SAFETY: these only change the allocator's settings, and release pages that hold nothing.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, _bytes);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * _bytes);
        libc::malloc_trim(0);
    }
}
