//! Which of dsh's session logs belong to a project.

use super::{Input, lines::all_session_logs};
use crate::{files::boundary::Boundary, message::Message, project::Project};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

/// The logs of the sessions that started in the project or in one of its worktrees, each with its checkout's root.
pub fn logs_of(project: &Project, root: &Path, warnings: &mut Vec<Message>) -> Vec<(Input, PathBuf)> {
    let checkout_of = |cwd: &Path| {
        let boundary = Boundary::of_this_user(project.locator, Some(cwd), &[]);
        let other = Project::open(project.locator, &boundary, project.user, Some(cwd));
        if other.key().is_some() && other.key() == project.key() {
            return other.root().map(Path::to_owned);
        }
        // Every project lies below the home folder, and none of them is its own.
        let cwd = project.locator.resolve(cwd);
        let is_inside = if project.root().is_some() { cwd.starts_with(root) } else { cwd == root };
        is_inside.then(|| root.to_owned())
    };
    let mut checkouts = HashMap::new();
    let mut logs = Vec::new();
    for log in all_session_logs(&project.user.dsh_home, warnings) {
        let Some(cwd) = log.header["cwd"].as_str().map(PathBuf::from) else { continue };
        if let Some(checkout) = checkouts.entry(cwd).or_insert_with_key(|cwd| checkout_of(cwd)) {
            logs.push((log, checkout.clone()));
        }
    }
    logs
}
