//! The tools' results, as the model reads them.

use super::{
    diff::{CommitFile, CommitFileKind, FileDiff, name_some},
    git::{Logged, short, subject},
    snapshot::{Change, Snapshot},
    store::{CommitState, Revision},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    message,
};

/// dsh moves a result of over 12,500 tokens into a file, which this session could not read.
const PAGE_BYTES: usize = 30_000;
const MAX_LINE_BYTES: usize = 2000;
/// When several files are asked for, so that a lock file does not bury the others.
const GLANCE_LINES: usize = 300;
const MAX_SUBJECT_CHARS: usize = 72;

/// The lines from `offset` on that fit into one result.
pub fn page(text: &str, offset: usize) -> Result<String> {
    let total = text.lines().count();
    if offset >= total.max(1) {
        return Err(Failure::new(
            ErrorCode::BadArguments,
            format!("offset {offset} is past the end: there are {total} lines."),
        ));
    }
    let mut page = String::new();
    for (number, line) in text.split_terminator('\n').enumerate().skip(offset) {
        if page.len() > PAGE_BYTES {
            let left = total - number;
            return Ok(format!("{page}[{left} more lines: repeat the call with offset {number}]"));
        }
        page.push_str(clip(line, MAX_LINE_BYTES));
        page.push_str(if line.len() > MAX_LINE_BYTES { " [line cut]\n" } else { "\n" });
    }
    Ok(page)
}

fn clip(text: &str, bytes: usize) -> &str {
    &text[..(0..=bytes.min(text.len())).rfind(|end| text.is_char_boundary(*end)).unwrap_or(0)]
}

/// A review lists files this way too, so this one line follows the current language.
pub fn file(file: &CommitFile) -> String {
    let CommitFile { path, added, removed, .. } = file;
    let mut parts = vec![match (file.kind, &file.old_path) {
        (_, Some(old_path)) => message!("renamed {old_path} -> {path}", "重命名 {old_path} -> {path}"),
        (CommitFileKind::Added, _) => message!("added {path}", "新增 {path}"),
        (CommitFileKind::Deleted, _) => message!("deleted {path}", "删除 {path}"),
        _ => message!("modified {path}", "修改 {path}"),
    }];
    parts.push(if file.binary {
        message!(" (binary or large)", "（二进制或过大）")
    } else {
        format!(" +{added} -{removed}").into()
    });
    parts.extend(file.mode_change.iter().map(|modes| message!(", mode {modes}", "，权限 {modes}")));
    if file.secret {
        parts.push(message!(", LOOKS LIKE A SECRET: content withheld", "，疑似机密：不显示内容"));
    }
    parts.iter().map(ToString::to_string).collect()
}

fn change(change: &Change) -> String {
    let layer = if change.staged { "staged" } else { "unstaged" };
    let parts = Some(change.parts()).filter(|parts| *parts > 1).map(|parts| format!(", {parts} hunks"));
    format!("{} {layer} {}{}", change.id, file(&change.file.summary()), parts.unwrap_or_default())
}

pub fn status(snapshot: &Snapshot, recent: &[Logged], earlier_plan: Option<String>) -> String {
    let Snapshot { repo, position, blockers, notes, changes, .. } = snapshot;
    let branch = position.branch.as_deref().unwrap_or("none (detached HEAD)");
    let head = position.head.as_deref().map_or("no commit yet", short);
    let mut lines = vec![format!("Repository: {}\nBranch: {branch}\nHEAD: {head}", repo.root.display())];
    lines.extend(blockers.iter().map(|blocker| format!("BLOCKED: {blocker}")));
    lines.extend(notes.iter().map(|note| format!("Note: {note}")));
    lines.extend(earlier_plan.map(|plan| format!("\n{plan}")));
    if !recent.is_empty() {
        lines.push("\nRecent commits, newest first:".into());
    }
    for Logged { id, message, .. } in recent {
        lines.push(format!("{} {}", short(id), clip(message, 400).replace("\n\n", "\n").replace('\n', "\n    ")));
    }
    match changes.len() {
        0 if blockers.is_empty() => lines.push("\nThere are no pending changes.".into()),
        0 => {}
        count => lines.push(format!("\nPending changes ({count}), each with its id:")),
    }
    lines.extend(changes.iter().map(change));
    lines.join("\n")
}

pub fn pending_diff(changes: &[&Change]) -> Result<String> {
    let section = |shown: &&Change| {
        let marks = (0..shown.parts()).filter(|_| shown.parts() > 1).map(|part| shown.part_id(part));
        let body = body(&shown.file, marks)?;
        let (header, count) = (change(shown), body.lines().count());
        if changes.len() == 1 || count <= GLANCE_LINES {
            return Ok(format!("=== {header}\n{body}"));
        }
        let start: String = body.split_inclusive('\n').take(GLANCE_LINES).collect();
        Ok(format!("=== {header}\n{start}[{} more lines: ask for {} alone]\n", count - GLANCE_LINES, shown.id))
    };
    if changes.is_empty() { Ok("There are no pending changes.".into()) } else { changes.iter().map(section).collect() }
}

pub fn planned_diff(files: &[FileDiff]) -> Result<String> {
    let section =
        |shown: &FileDiff| Ok(format!("=== {}\n{}", file(&shown.summary()), body(shown, std::iter::empty())?));
    files.iter().map(section).collect()
}

/// The patch without git's file header, and with an id above each hunk.
fn body(file: &FileDiff, hunk_ids: impl Iterator<Item = String>) -> Result<String> {
    let Some(patch) = file.patch()? else { return Ok(String::new()) };
    let mut from = patch.windows(3).position(|bytes| bytes == b"\n@@").map_or(patch.len(), |at| at + 1);
    let mut body = String::new();
    for (hunk, id) in file.hunks.iter().zip(hunk_ids) {
        body += &format!("{}[hunk {id}]\n", String::from_utf8_lossy(&patch[from..hunk.offset]));
        from = hunk.offset;
    }
    Ok(body + &String::from_utf8_lossy(&patch[from..]))
}

pub fn published(published: &Revision) -> String {
    let plan = &published.plan;
    let mut lines = vec![revision(published)];
    let excluded: usize = plan.excluded.iter().map(|exclusion| exclusion.paths.len()).sum();
    if excluded > 0 {
        lines.push(format!("Files with excluded changes: {excluded}."));
    }
    for (commit, number) in plan.commits.iter().zip(1..) {
        if subject(&commit.message).chars().count() > MAX_SUBJECT_CHARS {
            lines.push(format!("Warning: commit {number}'s subject is over {MAX_SUBJECT_CHARS} characters."));
        }
    }
    let secrets = name_some(plan.committed_secrets().into_iter().map(str::to_owned));
    if !secrets.english().is_empty() {
        lines.push(format!("Warning: the plan commits files that look like secrets: {secrets}. The review says so."));
    }
    lines.join("\n")
}

/// Where a revision stands, and what can be done next.
pub fn revision(revision: &Revision) -> String {
    const AGAIN: &str = "For what is left, read the status and publish a new revision; it needs a new approval.";
    let (number, made, count) = (revision.plan.revision, revision.landed.len(), revision.plan.commits.len());
    let stopped = |how: &str| format!("{how}: {made} of {count} commits were made. Nothing was undone. {AGAIN}");
    let state = match revision.state {
        CommitState::Proposed => "is published and not approved. Ask with commit_agent_request_approval.".into(),
        CommitState::Approved => "is approved. Make its commits with commit_agent_execute_plan.".into(),
        CommitState::Declined => "was not approved, and nothing of it was committed.".into(),
        CommitState::Rejected if made > 0 => {
            format!("stopped after {made} of {count} commits. The user declined the rest.")
        }
        CommitState::Rejected => "was declined by the user, and nothing of it was committed.".into(),
        CommitState::Superseded => "was replaced by a newer one.".into(),
        CommitState::Stale => format!("is stale, and nothing of it was committed. {AGAIN}"),
        CommitState::Running => format!("is running: {made} of {count} commits so far."),
        CommitState::Completed => format!("is completed: {made} of {count} commits were made. Nothing was pushed."),
        CommitState::Failed => stopped("failed"),
        CommitState::Cancelled => stopped("was cancelled"),
        CommitState::Interrupted => stopped("was interrupted"),
    };
    let problem = revision.problem().map(|problem| format!("\n{problem}")).unwrap_or_default();
    let mut report = format!("Revision {number} {state}\n{}{problem}", commits(revision));
    if !revision.kept_out.is_empty() {
        let names = name_some(revision.kept_out.iter().cloned());
        report += &format!("\nA hook staged what the plan leaves uncommitted, and that was undone: {names}.");
    }
    if revision.has_commits_left() && revision.is_stopped_by_formatter() {
        report += "\nThe next review offers to accept such formatting, so that the run need not stop for it again.";
    }
    report
}

pub fn commits(revision: &Revision) -> String {
    let lines = revision.plan.commits.iter().enumerate().map(|(index, commit)| {
        let mut outcome = match revision.landed.get(index) {
            Some(made) if made.as_planned => format!("committed as {}", short(&made.id)),
            Some(made) => format!("committed as {}, NOT as planned", short(&made.id)),
            None => "not committed".into(),
        };
        if let Some(message) = revision.landed.get(index).and_then(|made| made.message.as_ref()) {
            outcome += &format!(". A hook rewrote its message to {:?}", clip(message, 400));
        }
        format!("{}. {} (files: {}): {outcome}", index + 1, clip(subject(&commit.message), 200), commit.files.len())
    });
    lines.collect::<Vec<_>>().join("\n")
}
