//! Adds the hook to an agent's file in a project, and takes it out again, byte for byte.
//!
//! A removal also takes the list, the object, the file and the folders that it leaves empty. Where one of those was
//! empty to begin with, the command ends in a comment that names it, since nothing else is kept about an installation.

use super::{
    Agent, evasion,
    launcher::{LOCAL_FOLDER, Launcher},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        edit::{self, Edit, Expect},
        json::{self, splice},
        locate::Locator,
        text,
    },
    git::ignore::GitIgnore,
    hooks::gate_hook::{PROGRAM, is_gate_hook},
    message,
    message::Message,
    process::program,
};
use serde_json::{Value, json};
use std::{fs, path::Path};

const HOOKS: &str = "hooks";
const KEEP_COMMENT: &str = " # hook remove keeps ";
const BRACES: &str = "the braces";
const FILE: &str = "the file";

/// `false` if the file has the hook already, perhaps in a command of the user's own.
pub fn install(agent: &Agent, root: &Path) -> Result<bool> {
    let path = root.join(agent.file);
    let is_empty = |folder: &&Path| fs::read_dir(root.join(folder)).is_ok_and(|mut names| names.next().is_none());
    let empty_folder = folders_of(agent).find(is_empty).and_then(Path::to_str);
    let mut is_new = false;
    Edit::default().apply(&path, |before| {
        let text = before.unwrap_or_default();
        json::parse(text, path.display())?;
        is_new = entries(agent, text).is_empty();
        if !is_new {
            return Ok(text.to_owned());
        }
        let with = |kept| added(agent, text, kept);
        let comes_back = |after: &String| removed(agent, after).is_some_and(|(text, _)| text.as_deref() == before);
        let kept = [empty_folder, Some(agent.event), Some(HOOKS), Some(BRACES), Some(FILE)];
        kept.into_iter().filter_map(with).find(comes_back).or_else(|| with(None)).ok_or_else(|| {
            let (path, event) = (path.display(), agent.event);
            let problem = message!(
                "{path}: \"hooks\" must be an object, and its \"{event}\" a list; mend the file by hand first",
                "{path}：\"hooks\" 必须是对象，其中的 \"{event}\" 必须是列表；请先手动修正文件"
            );
            Failure::new(ErrorCode::Malformed, problem)
        })
    })?;
    Ok(is_new)
}

/// `false` if the file does not have the hook. A command of the user's own that does more than run it is an error.
pub fn remove(agent: &Agent, root: &Path) -> Result<bool> {
    let path = root.join(agent.file);
    let Some(loaded) = edit::load(&path, Edit::default().cap)? else { return Ok(false) };
    json::parse(&loaded.text, path.display())?;
    let (mut after, mut kept) = (Some(loaded.text.clone()), None);
    while let Some(next) = after.as_deref().and_then(|text| removed(agent, text)) {
        (after, kept) = next;
    }
    if after.as_ref().is_some_and(|text| json::parse(text, "").is_err() || !entries(agent, text).is_empty()) {
        let problem = message!(
            "{path}: the hook was changed by hand, so take it out by hand",
            "{path}：该钩子被手动修改过，请手动移除",
            path = path.display()
        );
        return Err(Failure::new(ErrorCode::Conflict, problem));
    }
    let has_changed = after.as_ref() != Some(&loaded.text);
    if let Some(after) = after {
        Edit { expect: Expect::Version(&loaded.version), ..Edit::default() }.apply(&path, |_| Ok(after))?;
        return Ok(has_changed);
    }
    edit::remove(&path)?;
    for folder in folders_of(agent).take_while(|folder| folder.to_str() != kept.as_deref()) {
        // It fails for a folder that holds anything.
        let _ = fs::remove_dir(root.join(folder));
    }
    Ok(true)
}

/// What would keep an installed hook from doing its job, here or for colleagues.
pub fn obstacles(agent: &Agent, root: &Path, locator: &Locator) -> Vec<Message> {
    let is_off = |file: &&&str| {
        let path = root.join(file);
        text::read(&path, Edit::default().cap).is_ok_and(|text| evasion::switches_hooks_off(&path, &text))
    };
    let switches = agent.switch_files.iter().filter(is_off);
    let mut obstacles =
        Vec::from_iter(switches.map(|file| message!("{file} switches the hook off.", "{file} 关闭了该钩子。")));
    if GitIgnore::new(locator, root).is_ignored(&root.join(agent.file), false) {
        obstacles.push(message!(
            "git ignores this file. Unless it is committed, your colleagues do not get the hook.",
            "git 忽略了此文件。除非提交它，否则同事不会得到该钩子。"
        ));
    }
    obstacles
}

/// Whether the installed command would find a program on this machine.
pub fn finds_program(root: &Path) -> bool {
    program::find(PROGRAM.as_ref(), root, []).is_some() || root.join(LOCAL_FOLDER).join(PROGRAM).exists()
}

pub(super) fn is_installed(agent: &Agent, root: &Path) -> bool {
    text::read(&root.join(agent.file), Edit::default().cap).is_ok_and(|text| !entries(agent, &text).is_empty())
}

/// Each hook that runs ours, with the matcher that it has from its group.
pub(super) fn entries(agent: &Agent, text: &str) -> Vec<(Value, Value)> {
    let own = format!("{PROGRAM} hook {}", agent.name);
    let found = hooks_in(agent, text, |command| command.contains(&own) || is_gate_hook(command));
    found.into_iter().map(|found| (found.matcher, found.hook)).collect()
}

struct FoundHook {
    /// The indexes and keys from the event's list. A hook that is alone in its group stands for the group.
    place: Vec<String>,
    matcher: Value,
    hook: Value,
}

fn hooks_in(agent: &Agent, text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<FoundHook> {
    let settings = Value::from(json::parse(text, "").unwrap_or_default());
    let mut found = Vec::new();
    for (index, group) in settings[HOOKS][agent.event].as_array().into_iter().flatten().enumerate() {
        // Copilot's file has no groups.
        let hooks = group[HOOKS].as_array().map_or(std::slice::from_ref(group), Vec::as_slice);
        for (inner, hook) in hooks.iter().enumerate().filter(|(_, hook)| is_wanted(command_of(hook))) {
            let mut place = vec![index.to_string(), HOOKS.to_owned(), inner.to_string()];
            place.truncate(if hooks.len() == 1 { 1 } else { 3 });
            found.push(FoundHook { place, matcher: group["matcher"].clone(), hook: hook.clone() });
        }
    }
    found
}

fn command_of(hook: &Value) -> &str {
    hook["command"].as_str().or(hook["bash"].as_str()).unwrap_or_default()
}

/// The folders of the agent's file, from the inside out.
fn folders_of(agent: &Agent) -> impl Iterator<Item = &'static Path> {
    Path::new(agent.file).ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty())
}

/// `None` where `hooks` or the event holds a value of another kind.
fn added(agent: &Agent, text: &str, kept: Option<&str>) -> Option<String> {
    let comment = kept.map(|kept| format!("{KEEP_COMMENT}{kept}")).unwrap_or_default();
    let (entry, event) = ((agent.entry)(&Launcher { agent, comment: &comment }), agent.event);
    let has_value = splice::is_blank(text, &[]).is_some();
    let text = format!("{}{text}", if has_value { "" } else { agent.blank_file });
    match json::parse(&text, "").ok()?.get(HOOKS) {
        None => splice::append(&text, &[], Some(HOOKS), &json!({ event: [entry] })),
        Some(events) => match events.as_object()?.get(event) {
            None => splice::append(&text, &[HOOKS], Some(event), &json!([entry])),
            Some(list) => list.as_array().and_then(|_| splice::append(&text, &[HOOKS, event], None, &entry)),
        },
    }
}

/// The text without its first hook of ours, or `None` for no file, and what that hook's comment keeps.
fn removed(agent: &Agent, text: &str) -> Option<(Option<String>, Option<String>)> {
    let found = hooks_in(agent, text, is_gate_hook).into_iter().next()?;
    let kept = command_of(&found.hook).rsplit_once(KEEP_COMMENT).map(|(_, kept)| kept);
    let place = Vec::from_iter([HOOKS, agent.event].into_iter().chain(found.place.iter().map(String::as_str)));
    let mut text = splice::remove(text, &place)?;
    let done = |text: Option<&str>| Some((text.map(str::to_owned), kept.map(str::to_owned)));
    for place in [&place[..2], &place[..1]] {
        if place.last().copied() == kept || splice::is_blank(&text, place) != Some(true) {
            return done(Some(&text));
        }
        text = splice::remove(&text, place)?;
    }
    // A formatter may have been over the file.
    let squeezed = |text: &str| String::from_iter(text.split_whitespace());
    let is_blank = squeezed(&text) == squeezed(agent.blank_file);
    match text.strip_prefix(agent.blank_file).or(is_blank.then_some("")).filter(|_| kept != Some(BRACES)) {
        Some("") if kept != Some(FILE) => done(None),
        rest => done(Some(rest.unwrap_or(&text))),
    }
}
