//! What git knows about a folder: its checkout, branch, ignore files and objects.
//!
//! The agent can write `.git/config`, and the sidecar runs outside its sandbox. So all but the objects are read from
//! git's files through `Disk`, and the one command that is started runs no configured program.

mod checkout;
mod config;
pub mod ignore;
mod objects;
mod reftable;
pub mod walk;

pub use checkout::Checkout;
pub use objects::{BATCH, files_at, objects, offline_command, read_object};
