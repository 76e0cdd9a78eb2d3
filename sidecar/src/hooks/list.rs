//! Every hook with its status: for the Hooks tab, for `/hooks`, and for the list of a project's setup.

use super::{
    file::HookFile,
    gate_hook,
    hook::Hook,
    job::Owner,
    join,
    sources::{self, Source},
};
use crate::{
    failure::Result,
    message,
    message::Message,
    project::{FoundPlace, Item, Location, Obstacle, Origin, Project, Status},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, path::PathBuf, sync::Arc};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct HookListParams {
    /// Adds the hooks of this project.
    pub location: Location,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookListResult {
    /// The user's hooks.json.
    #[serde(flatten)]
    pub personal: Arc<HookFile>,
    pub other_files: Vec<HookSource>,
}

/// A project's, a plugin's or another tool's file. The tab does not edit it.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookSource {
    pub path: PathBuf,
    pub origin: Origin,
    pub is_sandboxed: bool,
    /// Why the file, or a part of it, is not used.
    pub problem: Option<Message>,
    pub hooks: Vec<HookWithStatus>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookWithStatus {
    pub hook: Hook,
    pub status: Status,
    pub reason: Option<Message>,
    /// It is not in the sandbox that the other commands of its file run in.
    pub has_left_sandbox: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct HookReportResult {
    pub text: Message,
}

struct Surveyed {
    source: Source,
    /// The file itself, when all or part of it cannot be used.
    whole: Option<Item>,
    /// One for each of its hooks.
    items: Vec<Item>,
}

fn survey_files(project: &Project, nested_skills: Vec<FoundPlace>) -> Vec<Surveyed> {
    let sources = sources::all(project, nested_skills);
    let are_all_disabled = sources::are_all_disabled(&sources);
    let mut first_copies: HashMap<String, PathBuf> = HashMap::new();
    let mut all = Vec::new();
    for source in sources {
        let (mut whole, mut items) = (Item::of(&source.setup), Vec::new());
        let is_unsupported = matches!(whole.obstacle, Some(Obstacle::Unsupported(_)));
        // `hook install` makes this file for Copilot, and nothing in it is to be rewritten for dsh.
        if is_unsupported && whole.path.file_stem().is_some_and(|name| name == gate_hook::PROGRAM) {
            whole.obstacle = Some(gate_hook::obstacle());
        }
        let problem = match &source.content {
            _ if is_unsupported => None,
            Err(failure) => Some(failure.message.clone()),
            Ok(file) => {
                for (index, hook) in file.hooks.iter().enumerate() {
                    let mut item = source.item(project, file, index);
                    if item.obstacle.is_none() && are_all_disabled {
                        item.refuse(Obstacle::Excluded(message!("all hooks are switched off", "所有钩子都已关闭")));
                    }
                    // A header's hook runs at other times than its copy. Nobody is asked to trust a copy.
                    if matches!(item.obstacle, None | Some(Obstacle::Untrusted)) && source.role.is_none() {
                        let key = (hook.event, &hook.matcher, &hook.condition, source.copy_key(project, hook));
                        let key = format!("{key:?}");
                        if let Some(first) = first_copies.get(&key).filter(|first| **first != item.path) {
                            item.refuse(Obstacle::Duplicate(first.clone()));
                        } else if item.obstacle.is_none() {
                            first_copies.insert(key, item.path.clone());
                        }
                    }
                    item.note = Some(join(&[&[hook.label().into()], &hook.warnings[..]].concat()));
                    items.push(item);
                }
                Some(join(&file.problems)).filter(|_| !file.problems.is_empty())
            }
        };
        if let Some(problem) = &problem {
            whole.refuse(Obstacle::Broken(problem.clone()));
        }
        all.push(Surveyed { source, whole: Some(whole).filter(|_| is_unsupported || problem.is_some()), items });
    }
    all
}

/// `nested_skills` are places of skills in other folders than the session's, which only a walk of the project finds.
pub fn survey(project: &Project, nested_skills: Vec<FoundPlace>) -> Vec<Item> {
    survey_files(project, nested_skills).into_iter().flat_map(|file| file.whole.into_iter().chain(file.items)).collect()
}

pub fn list(HookListParams { location }: HookListParams) -> Result<HookListResult> {
    let personal = sources::personal()?;
    let files = location.open(|project| survey_files(project, Vec::new()));
    let others = files.into_iter().filter(|file| !file.source.is_personal_file());
    let other_files =
        others.filter(|file| file.whole.is_some() || !file.items.is_empty()).map(HookSource::of).collect();
    Ok(HookListResult { personal, other_files })
}

impl HookSource {
    fn of(Surveyed { source, whole, items }: Surveyed) -> Self {
        let (file, is_sandboxed) = (source.content.unwrap_or_default(), matches!(source.owner, Owner::Project(_)));
        let hooks = file.hooks.iter().zip(items).map(|(hook, item)| HookWithStatus {
            hook: hook.clone(),
            status: item.status(),
            reason: item.obstacle.as_ref().map(Obstacle::reason),
            has_left_sandbox: is_sandboxed
                && item.programs.iter().any(|program| program.outside_sandbox || program.address.is_some()),
        });
        Self {
            hooks: hooks.collect(),
            path: source.setup.path,
            origin: source.setup.origin,
            is_sandboxed,
            problem: whole.and_then(|item| item.obstacle).as_ref().map(Obstacle::reason),
        }
    }
}

/// The text of `/hooks`.
pub fn report(params: HookListParams) -> Result<HookReportResult> {
    let HookListResult { personal: file, other_files } = list(params)?;
    let path = &file.path;
    let mut lines = vec![match (file.hooks.len(), file.all_disabled) {
        (0, _) => message!("No hooks in {path}.", "{path} 中没有钩子。"),
        (_, true) => message!("All hooks in {path} are switched off.", "{path} 中的所有钩子都已关闭。"),
        (_, false) => message!("Hooks in {path}:", "{path} 中的钩子："),
    }];
    for hook in &file.hooks {
        describe(hook, hook.problem.as_ref(), &mut lines);
    }
    lines.extend(file.problems.iter().chain(&file.warnings).cloned());
    for other in other_files {
        let path = other.path.display();
        lines.push(if other.is_sandboxed && !other.hooks.is_empty() {
            message!("\nHooks in {path}, inside the sandbox:", "\n{path} 中的钩子（在沙箱内运行）：")
        } else {
            message!("\nHooks in {path}:", "\n{path} 中的钩子：")
        });
        for HookWithStatus { hook, reason, has_left_sandbox, .. } in &other.hooks {
            describe(hook, reason.as_ref(), &mut lines);
            lines.extend(has_left_sandbox.then(|| message!("  runs outside the sandbox", "  在沙箱之外运行")));
        }
        lines.extend(other.problem);
    }
    Ok(HookReportResult { text: Message::lines(&lines) })
}

fn describe(hook: &Hook, why_not_run: Option<&Message>, lines: &mut Vec<Message>) {
    let matcher = if hook.matcher.is_empty() { String::new() } else { format!(" [{}]", hook.matcher) };
    let condition = match hook.condition.as_str() {
        "" => Message::default(),
        condition => message!(" if {condition}", " 条件为 {condition}"),
    };
    let state = if hook.enabled { Message::default() } else { message!(" (off)", "（已关闭）") };
    let (event, label) = (&hook.event_key, hook.label());
    lines.push(message!("{event}{matcher}{condition}{state}: {label}", "{event}{matcher}{condition}{state}：{label}"));
    lines.extend(why_not_run.map(|reason| message!("  not run: {reason}", "  未运行：{reason}")));
    lines.extend(hook.warnings.iter().map(|warning| Message::compose(|| format!("  {warning}"))));
}
