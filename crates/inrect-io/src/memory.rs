//! Requests for memory whose failure is an error for one file. Any other failure ends the command.

use std::cell::Cell;

thread_local! {
    static IS_FAILURE_HANDLED: Cell<bool> = const { Cell::new(false) };
}

/// Runs a call such as `try_reserve`, which reports a lack of memory itself.
pub(crate) fn fallibly<T>(request: impl FnOnce() -> T) -> T {
    let before = IS_FAILURE_HANDLED.replace(true);
    let outcome = request();
    IS_FAILURE_HANDLED.set(before);
    outcome
}

/// Whether this thread is within such a call. It allocates nothing, so an allocator may ask.
pub fn is_failure_handled() -> bool {
    IS_FAILURE_HANDLED.get()
}
