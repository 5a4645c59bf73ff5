//! Makes a panic trap at once.
//!
//! In WebAssembly a panic formats a message that nobody can read, and then traps. Every check
//! stays, but the code that builds and passes the message can go.

use walrus::ir::{Call, Instr, Unreachable, Value, VisitorMut, dfs_pre_order_mut};
use walrus::{ConstExpr, DataKind, FunctionId, InstrLocId, Module};

/// Replaces each call of a function that never returns with a trap.
pub fn replace_with_traps(module: &mut Module) {
    let mut fatal = FatalCalls(Vec::new());
    for function in module.funcs.iter() {
        let name = function.name.as_deref().unwrap_or_default();
        // Some names give each crate a hash in square brackets.
        let name = String::from_iter(name.split(['[', ']']).step_by(2));
        if FATAL.iter().any(|start| name.starts_with(start)) {
            fatal.0.push(function.id());
        }
    }
    for (_, function) in module.funcs.iter_local_mut() {
        let entry = function.entry_block();
        dfs_pre_order_mut(&mut fatal, function, entry);
    }
    walrus::passes::gc::run(module);
}

/// Fills each panic's place in the source with zeros, which compress to nothing. That also keeps the
/// folders of the machine that builds out of the module.
///
/// A place is four words: the address and the length of a path, a line and a column. The path ends
/// in ".rs" and a zero byte.
pub fn blank_locations(module: &mut Module) {
    for id in Vec::from_iter(module.data.iter().map(walrus::Data::id)) {
        let segment = module.data.get_mut(id);
        let DataKind::Active {
            offset: ConstExpr::Value(Value::I32(base)),
            ..
        } = segment.kind
        else {
            continue;
        };
        let (base, bytes) = (base as usize, &mut segment.value);
        let word = |at: usize| u32::from_le_bytes(bytes[at..].as_chunks().0[0]) as usize;
        let mut blanks = Vec::new();
        for at in (base.next_multiple_of(4) - base..bytes.len().saturating_sub(15)).step_by(4) {
            let Some(start) = word(at).checked_sub(base) else {
                continue;
            };
            let path = start..start + word(at + 4) + 1;
            let is_path = |text: &[u8]| {
                text.strip_suffix(b".rs\0")
                    .is_some_and(|stem| !stem.contains(&0))
            };
            if bytes.get(path.clone()).is_some_and(is_path) {
                blanks.extend([path, at..at + 16]);
            }
        }
        for range in blanks {
            bytes[range].fill(0);
        }
    }
}

/// How the names start of the standard library's functions that do nothing but panic or abort.
const FATAL: [&str; 10] = [
    "core::panicking::",
    "core::option::unwrap_failed",
    "core::option::expect_failed",
    "core::result::unwrap_failed",
    "core::slice::index::slice_index_fail",
    "core::str::slice_error_fail",
    "core::cell::panic_already",
    "alloc::alloc::handle_alloc_error",
    "alloc::raw_vec::handle_error",
    "alloc::raw_vec::capacity_overflow",
];

struct FatalCalls(Vec<FunctionId>);

impl VisitorMut for FatalCalls {
    fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
        if matches!(instruction, Instr::Call(Call { func }) if self.0.contains(func)) {
            *instruction = Unreachable {}.into();
        }
    }
}
