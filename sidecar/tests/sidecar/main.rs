//! One test binary, because each further one would link the whole crate again.

mod file_edits;
mod rpc;
mod support;
