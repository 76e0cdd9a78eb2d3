//! Ends the process groups that are still running when this process dies, even of SIGKILL.
//!
//! One `sh` reads a pipe from us. Each line lists the groups that are running, and the system closes the pipe when we die.

use std::{
    io::Write,
    process::{Child, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
};

const SCRIPT: &str =
    r#"groups=; while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done"#;

static WATCHDOG: Mutex<Watchdog> = Mutex::new(Watchdog { process: None, groups: Vec::new() });

struct Watchdog {
    process: Option<Child>,
    groups: Vec<u32>,
}

impl Watchdog {
    fn lock() -> MutexGuard<'static, Self> {
        WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send_groups(&mut self) {
        let line: String = self.groups.iter().map(|group| format!("{group} ")).chain(["\n".to_owned()]).collect();
        if let Some(pipe) = self.process.as_mut().and_then(|process| process.stdin.as_mut()) {
            // Fails only when somebody has ended the watchdog. The next `start` replaces it.
            let _ = pipe.write_all(line.as_bytes());
        }
    }
}

/// Its group is watched until it is dropped.
pub struct WatchedTree {
    group: Option<u32>,
}

impl WatchedTree {
    /// Call it before starting the child, so that the child is unwatched only for an instant. `None` without an `sh`.
    pub fn start() -> Option<Self> {
        let mut watchdog = Watchdog::lock();
        let is_running = watchdog.process.as_mut().is_some_and(|process| matches!(process.try_wait(), Ok(None)));
        if !is_running {
            watchdog.process = Some(super::helper("/bin/sh", &["-c", SCRIPT]).stdin(Stdio::piped()).spawn().ok()?);
        }
        Some(Self { group: None })
    }

    pub fn add_group(&mut self, group: u32) {
        self.group = Some(group);
        let mut watchdog = Watchdog::lock();
        watchdog.groups.push(group);
        watchdog.send_groups();
    }
}

impl Drop for WatchedTree {
    fn drop(&mut self) {
        let mut watchdog = Watchdog::lock();
        watchdog.groups.retain(|group| Some(*group) != self.group);
        watchdog.send_groups();
    }
}
