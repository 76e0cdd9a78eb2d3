//! Where an approved guard goes: into the header of the rule that has its sentence, or else into a file of its own.

use super::{
    prose::{self, Prose},
    store::{Destination, DraftState, RuleDraft},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        edit::{Edit, Expect},
        header, header_edit,
    },
    guard::{Guard, GuardSource},
    message,
    message::Message,
    rules::{self, Dialect, Header, RuleFolder, RuleWarning, sources::DiskView},
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

const MAX_TEXT_BYTES: usize = 64 << 10;
/// A rule that exists says these itself.
const SCOPE_KEYS: [&str; 3] = ["send", "files", "branches"];

/// Also gives the guard as it would be there. Fails if the draft does not load. `all` are the session's drafts.
pub fn place(prose: &Prose, draft: &RuleDraft, all: &[RuleDraft]) -> Result<(Destination, Guard)> {
    let others = all.iter().filter(|other| other.name != draft.name && other.state == DraftState::Open);
    let claimed = BTreeSet::from_iter(others.map(|other| other.destination.path.as_str()));
    let own_file = free_path(prose, draft, &claimed);
    let own_guard = load(prose, draft, &own_file)?;
    let holder = draft.place.as_ref().filter(|place| !draft.needs_own_file && !claimed.contains(place.path.as_str()));
    if let Some(placed) = holder.and_then(|place| in_header(prose, draft, &place.path, &own_guard)) {
        return Ok(placed);
    }
    prose::inside(prose.view, prose.root, own_guard.rule())?;
    Ok((Destination { path: own_file, version: None, added: draft.text.clone() }, own_guard))
}

/// Waivers and `/rule allow` go by a rule's name, so it takes none that another rule has.
fn free_path(prose: &Prose, RuleDraft { name, base, .. }: &RuleDraft, claimed: &BTreeSet<&str>) -> String {
    let (taken, mut candidate) = (prose.rule_names(), name.clone());
    for count in 1.. {
        let path = format!("{base}/.dsh/rules/{candidate}.md").trim_start_matches('/').to_owned();
        let exists = prose.root.join(&path).symlink_metadata().is_ok();
        if !exists && !taken.contains(&candidate) && !claimed.contains(path.as_str()) {
            return path;
        }
        candidate = if count == 1 { format!("{name}-guard") } else { format!("{name}-guard-{count}") };
    }
    unreachable!("a folder holds only so many files")
}

fn guard_at(prose: &Prose, draft: &RuleDraft, path: &str, text: &str) -> Option<Guard> {
    let base = prose.root.iter().chain(Path::new(&draft.base)).collect::<PathBuf>();
    let source = GuardSource::new(&prose.root.join(path), text, &base);
    Guard::new(GuardSource { is_nested: !draft.base.is_empty(), ..source }, prose.view.home())
}

fn load(prose: &Prose, draft: &RuleDraft, path: &str) -> Result<Guard> {
    let refuse = |problem: Message| {
        Failure::new(ErrorCode::Invalid, message!("The rule does not load: {problem}", "规则无法加载：{problem}"))
    };
    if draft.text.len() > MAX_TEXT_BYTES {
        return Err(refuse(message!("it has over {MAX_TEXT_BYTES} bytes", "超过了 {MAX_TEXT_BYTES} 字节")));
    }
    let Header { warnings, refusal, guard, .. } = rules::read(&draft.text, Some(Dialect::Dsh));
    let mut problems = Vec::from_iter(warnings.iter().map(RuleWarning::message));
    // Without a guard, the refusal is only about `send`.
    let is_unreadable = header::parse(&draft.text).is_err();
    let refusal = refusal.filter(|_| problems.is_empty() && (guard.is_some() || is_unreadable));
    problems.extend(refusal.map(|reason| Message::compose(|| reason.to_string())));
    if let Some(problems) = Message::join(&problems) {
        return Err(refuse(problems));
    }
    guard_at(prose, draft, path, &draft.text).ok_or_else(|| {
        refuse(message!(
            "it has no guard, such as `forbidRun` or `forbid`",
            "其中没有守卫（如 `forbidRun` 或 `forbid`）"
        ))
    })
}

/// `None` unless the keys would mean there just what they mean in `own`, and change nothing else about the rule.
fn in_header(prose: &Prose, draft: &RuleDraft, relative: &str, own: &Guard) -> Option<(Destination, Guard)> {
    let path = prose.root.join(relative);
    let dialect = RuleFolder::of(&path).filter(|_| prose.is_plain_rule(&path))?.dialect;
    let old = prose.read(&path).ok().filter(|old| prose::line_of(&draft.sentence, &old.text).is_some())?;
    let (lines, document) = (Vec::from_iter(draft.text.split_inclusive('\n')), header::parse(&draft.text).ok()?);
    let fields = document.fields.iter().filter(|field| !SCOPE_KEYS.iter().any(|key| field.is(key)));
    let added: String = fields.flat_map(|field| &lines[field.line - 1..field.last_line()]).copied().collect();
    let text = header_edit::add_fields(&old.text, &added).ok()?;

    let [before, after] = [&old.text, &text].map(|text| rules::read(text, Some(dialect)));
    let sending = |header: &Header| header.rule.as_ref().map(|rule| (rule.activation, rule.globs.len()));
    // `action`, `except` and the examples hold for a whole header, so two guards cannot share one.
    let is_same_rule = before.guard.is_none()
        && sending(&before) == sending(&after)
        && before.body.trim_start() == after.body.trim_start()
        && after.warnings.len() <= before.warnings.len();

    let guard = guard_at(prose, draft, relative, &text)?;
    let globs = |guard: &Guard| BTreeSet::from_iter(guard.header.globs.iter().map(|glob| glob.typed.clone()));
    // Dialects read one glob in different ways.
    let covers_alike =
        || prose.files.iter().map(|file| prose.root.join(file)).all(|file| guard.covers(&file) == own.covers(&file));
    let is_same_guard = (guard.header.action, &guard.header.branches) == (own.header.action, &own.header.branches)
        && (!own.follows_files() || (globs(&guard) == globs(own) && covers_alike()));
    let destination = Destination { path: relative.to_owned(), version: Some(old.version.clone()), added };
    (is_same_rule && is_same_guard).then_some((destination, guard))
}

/// Refuses if the file is not as it was when the guard was proved.
pub fn write(view: &DiskView, root: &Path, Destination { path, version, added }: &Destination) -> Result<()> {
    let file = root.join(path);
    prose::inside(view, root, &file)?;
    let written = Edit { expect: Expect::of(version.as_deref()), ..Edit::default() }.apply(&file, |old| match old {
        None => Ok(added.clone()),
        Some(old) => {
            header_edit::add_fields(old, added).map_err(|error| Failure::new(ErrorCode::Invalid, error.problem))
        }
    });
    written.map(drop).map_err(|failure| match failure.code {
        ErrorCode::Conflict | ErrorCode::Exists => {
            let problem = message!(
                "{path} has changed since this guard was drafted, so nothing was written.",
                "{path} 在此守卫起草之后发生了变化，因此没有写入任何内容。"
            );
            Failure::new(ErrorCode::Conflict, problem)
        }
        _ => failure,
    })
}
