//! The commit agent: the model splits pending changes into commits, the user approves, and only then git commits.
//!
//! A request takes a `snapshot` of the repository. `assign` turns the model's draft into a place for every hunk, and
//! `compose` turns those places into trees. `plan` stores and approves the result, and `execute` alone changes a ref or
//! the real index.

mod assign;
mod compose;
pub mod config;
mod diff;
mod execute;
mod git;
mod index;
mod plan;
mod report;
mod review;
pub mod session;
mod snapshot;
mod store;
pub mod tools;
pub mod view;

pub use review::CommitAnswer;
