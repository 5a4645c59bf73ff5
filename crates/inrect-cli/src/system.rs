//! All the unsafe code of the command: an allocator that reports its failures, and three calls to
//! the C library.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

/// The system's allocator, which calls a function with the size of each request that fails. Stable
/// Rust has no other way to hear of a failed allocation before the abort.
pub struct Watched {
    /// It must not unwind.
    pub on_failure: fn(usize),
}

// SAFETY: each call goes to `System` as it came, and its result comes back unchanged. `on_failure`
// never unwinds.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.watched(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.watched(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        self.watched(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

impl Watched {
    #[inline]
    fn watched(&self, block: *mut u8, bytes: usize) -> *mut u8 {
        if block.is_null() {
            (self.on_failure)(bytes);
        }
        block
    }
}

/// Writes to standard error without its lock, which a stopped thread may hold.
pub fn write_error(message: &[u8]) {
    const STANDARD_ERROR: i32 = 2;
    // SAFETY: the pointer and the length are those of one slice.
    unsafe { libc::write(STANDARD_ERROR, message.as_ptr().cast(), message.len() as _) };
}

/// Ends the process without the handlers that `exit` runs, which may need memory.
pub fn exit_at_once(status: u8) -> ! {
    // SAFETY: `_exit` may be called in any state.
    unsafe { libc::_exit(status.into()) }
}

#[cfg(unix)]
pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the
    // current one.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}
