//! The calls that would lift guards without touching a rule: by removing the hook, switching hooks off, or unloading a
//! rule in `.dsh/injector.yml`. dsh notices a lost guard after a call, and a hook that keeps no state must ask before.

use super::{AGENTS, Agent, install};
use crate::{
    call::Call,
    files::{json, paths, text},
    gate::{self, BulkChange, Content, Prediction},
    guard::{Guards, MAX_FILE_BYTES},
    hooks::gate_hook::PROGRAM,
    message,
    message::Message,
    rules::sources::{DiskView, project_settings},
    shell::Command,
};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// What a file has to do with the guards.
#[derive(Clone, Copy)]
enum Role {
    Hooks(&'static Agent),
    Switch(&'static Agent),
    TeamSettings,
}

pub fn questions(call: &Call, view: &DiskView) -> Vec<Message> {
    let removes_hook = |command: &Command| {
        let words = || command.words.iter().map(String::as_str);
        command.program().is_some_and(|name| name.split('@').next() == Some(PROGRAM))
            && words().skip_while(|word| *word != "hook").any(|word| word == "remove")
            && !words().any(|word| matches!(word, "--help" | "-h"))
    };
    let mut questions = Vec::from_iter(call.script.commands.iter().any(removes_hook).then(|| {
        message!("This call removes the hook that checks the user's rules.", "这次调用会移除检查规则的钩子。")
    }));
    let Some(root) = view.root().filter(|_| call.file.is_some() || call.writes().next().is_some()) else {
        return questions;
    };

    let mut files = Vec::from_iter(gate::team_settings_file(view).map(|file| (file, Role::TeamSettings)));
    for agent in AGENTS {
        files.push((root.join(agent.file), Role::Hooks(agent)));
        for folder in view.home().into_iter().chain([root]) {
            files.extend(agent.switch_files.iter().map(|file| (folder.join(file), Role::Switch(agent))));
        }
    }
    let (real, no_guards): (Vec<PathBuf>, _) =
        (files.iter().map(|(file, _)| view.locator.resolve(file)).collect(), Guards::default());
    let prediction = Prediction::watching(call, view, &no_guards, &real);
    let in_bulk = BulkChange::all_in(call, view, &prediction);
    let is_taken = |path: &Path| in_bulk.iter().any(|change| change.may_take(path)) && path.exists();
    for ((file, role), real) in files.iter().zip(&real) {
        // `rm` takes a link away, and not what it leads to.
        let after = match prediction.files.get(real).or(prediction.files.get(file)) {
            Some(predicted) => predicted.after.clone(),
            None if prediction.names(real) || prediction.names(file) || is_taken(real) || is_taken(file) => {
                Content::Unknown
            }
            None => continue,
        };
        let before = text::read(real, MAX_FILE_BYTES).unwrap_or_default();
        let after = match &after {
            Content::Absent => Some(""),
            Content::Text(text) => Some(&**text),
            Content::Unknown => None,
        };
        let shown = paths::shortened(file, Some(root), view.home());
        questions.extend(role.is_weakened(root, file, &before, after).then(|| role.question(&shown)));
    }
    questions
}

impl Role {
    /// `after` is `None` where the call does not show the new text.
    fn is_weakened(self, root: &Path, file: &Path, before: &str, after: Option<&str>) -> bool {
        match self {
            Self::Hooks(agent) => {
                let kept = install::entries(agent, after.unwrap_or_default());
                install::entries(agent, before).iter().any(|entry| !kept.contains(entry))
            }
            Self::Switch(agent) => {
                after.is_some_and(|after| switches_hooks_off(file, after) && !switches_hooks_off(file, before))
                    && install::is_installed(agent, root)
            }
            Self::TeamSettings => project_settings::may_load_less(file, before, after),
        }
    }

    fn question(self, file: &str) -> Message {
        match self {
            Self::Hooks(Agent { title, .. }) => message!(
                "This call may remove or change the hook in {file} that checks the user's rules in {title}.",
                "这次调用可能移除或更改 {file} 中为 {title} 检查规则的钩子。"
            ),
            Self::Switch(Agent { title, .. }) => message!(
                "This call changes {file} to switch off the hook that checks the user's rules in {title}.",
                "这次调用会更改 {file}，关闭为 {title} 检查规则的钩子。"
            ),
            Self::TeamSettings => message!(
                "This call changes {file} in a way that may unload a rule and its guard.",
                "这次调用对 {file} 的更改可能使某条规则及其守卫不再加载。"
            ),
        }
    }
}

/// By the keys of any of the agents.
pub fn switches_hooks_off(file: &Path, text: &str) -> bool {
    let settings: Value = match file.extension().is_some_and(|ending| ending == "toml") {
        true => toml::from_str(text).unwrap_or_default(),
        false => json::parse(text, "").unwrap_or_default().into(),
    };
    let mut names = settings["hooksConfig"]["disabled"].as_array().into_iter().flatten().filter_map(Value::as_str);
    settings["disableAllHooks"] == true
        || ["/hooksConfig/enabled", "/features/hooks", "/features/codex_hooks"]
            .iter()
            .any(|key| settings.pointer(key) == Some(&Value::Bool(false)))
        || names.any(|name| name.contains(PROGRAM))
}
