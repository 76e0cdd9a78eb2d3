//! Recordings and dsh's session logs: writing the first, and walking both again. It only ever reads what it replays.

mod decisions;
mod diff;
mod findings;
mod format;
mod lines;
mod log;
mod logged_text;
mod project_logs;
mod recorded;
mod recorder;
mod report;
mod rerun;
mod simulation;
mod step;
mod surface;
mod tally;

pub use lines::{Input, InputKind, all_session_logs, gather};
pub use log::{is_held, text_of};
pub use logged_text::{framed_files, system_block_in};
pub use project_logs::logs_of;
pub use recorder::Recorder;
pub use report::Comparison;
pub use rerun::{Rerun, rerun};
pub use simulation::Simulator;
pub use surface::Surface;
