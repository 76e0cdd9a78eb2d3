//! On Windows, ends the process trees that are still running when this process dies.
//!
//! Each tree is in a job object whose only handle is ours, and the system closes that handle when we die.

use process_wrap::tokio::{CommandWrap, CommandWrapper};
use std::{io, sync::Arc};
use tokio::process::{Child, Command};
use win32job::{ExtendedLimitInfo, Job};

/// Its tree is watched until it is dropped.
pub struct WatchedTree(Arc<Job>);

impl WatchedTree {
    pub fn start() -> Option<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close()).ok()?;
        Some(Self(Arc::new(job)))
    }

    /// The child joins while it is still suspended, so none of its own children can stay outside.
    pub fn add_command(&self, command: &mut CommandWrap) {
        command.wrap(Join(self.0.clone()));
    }
}

impl Drop for WatchedTree {
    fn drop(&mut self) {
        // What a finished child left in the background goes on running, as on the other systems.
        let _ = self.0.set_extended_limit_info(&ExtendedLimitInfo::new());
    }
}

#[derive(Debug)]
struct Join(Arc<Job>);

impl CommandWrapper for Join {
    fn post_spawn(&mut self, _: &mut Command, child: &mut Child, _: &CommandWrap) -> io::Result<()> {
        // An error here would leave the child suspended for ever.
        if let Some(Err(error)) = child.raw_handle().map(|handle| self.0.assign_process(handle as isize)) {
            tracing::warn!("a child process may outlive the sidecar: {error}");
        }
        Ok(())
    }
}
