//! What is asked of every file.

use inrect_query::Query;

use super::columns::Columns;
use crate::args::Find;
use crate::report::Entry;

pub struct Job<'a> {
    pub args: &'a Find,
    pub json: bool,
    pub query: Query,
    pub columns: Columns,
}

/// Takes entries in order. False once nobody reads them any more.
pub type Print<'a> = &'a mut (dyn FnMut(Entry) -> bool + Send);
