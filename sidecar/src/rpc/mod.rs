//! The only code that knows JSON-RPC.

mod dispatch;
mod local;
mod methods;
mod openrpc;
mod table;
mod transport;

pub use dispatch::Dispatcher;
pub use local::CallError;
pub use methods::{table, table_with};
pub use table::{Empty, Table};
pub use transport::{MAX_LINE_BYTES, serve};
