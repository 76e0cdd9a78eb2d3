//! What git knows about a folder: its checkout, branch, ignore files and objects.
//!
//! The agent can write `.git/config`, and the sidecar runs outside its sandbox. So what can be is read from git's
//! files through `Disk`, and the few commands that are started run no configured program.

mod branch;
mod checkout;
mod config;
pub mod ignore;
mod merged;
mod objects;
mod reftable;
pub mod unsaved;
pub mod walk;

pub use branch::{branch_base, changed_on_branch, committed_on_branch};
pub use checkout::Checkout;
pub use config::alias;
pub use objects::{BATCH, add_settings, files_at, filters_off, objects, offline_command, output, read_object};
