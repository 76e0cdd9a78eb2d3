//! The commit agent: the model splits pending changes into commits, the user approves, and only then git commits.
//!
//! A request takes a `snapshot` of the repository. `assign` turns the model's draft into a place for every hunk, and
//! `compose` turns those places into trees. `plan` stores the result and `review` asks the user about it. `execute`
//! starts a `run`, which is the only code that changes a ref or the real index.

pub mod actions;
mod assign;
mod compose;
pub mod config;
mod diff;
pub mod execute;
mod formatting;
mod git;
mod hooks;
mod index;
mod index_lock;
mod left_out;
mod plan;
mod report;
mod review;
mod rewording;
mod run;
mod secrets;
pub mod session;
mod snapshot;
mod store;
pub mod tools;
pub mod view;
