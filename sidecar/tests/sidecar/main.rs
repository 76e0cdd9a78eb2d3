//! One test binary, because each further one would link the whole crate again.

mod rpc;
mod support;
