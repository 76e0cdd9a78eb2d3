//! For the settings page: the guards that a new chat would have, and what they make of a sample.

use super::{
    chat::{Chat, GuardContext},
    judge,
    predict::Prediction,
};
use crate::{
    call::{Call, tools},
    failure::Result,
    files::{
        disk::LiveDisk,
        locate::Locator,
        paths::{self, UserFolders},
    },
    git::{ignore::IgnoreRules, walk::Walk},
    guard::{Guard, GuardAction, shown, verification},
    message::Message,
    project::Project,
    rules::{RuleFolder, guard_keys},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::Path;

#[derive(Serialize, JsonSchema)]
pub struct GuardListResult {
    pub rules: Vec<ListedGuard>,
}

/// One rule's guard, or one list of a settings file.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListedGuard {
    /// From the project's root.
    pub rule: String,
    pub action: GuardAction,
    /// Empty for all files.
    pub globs: Vec<String>,
    pub forbid: Vec<String>,
    pub forbid_code: Vec<String>,
    pub forbid_commands: Vec<String>,
    pub forbid_run: Vec<String>,
    pub except: Vec<String>,
    pub read_only: bool,
    pub changed_by: Vec<String>,
    pub requires: Vec<String>,
    pub verify: Option<String>,
    /// `verify` is not run until the user trusts it.
    pub needs_trust: bool,
    pub permissions: Vec<String>,
    /// What cannot be evaluated.
    pub problems: Vec<Message>,
}

#[derive(Deserialize, JsonSchema)]
pub struct GuardTryParams {
    #[serde(flatten)]
    pub context: GuardContext,
    /// Tried as new lines of a file, and as a shell command.
    pub text: String,
    /// The file. Without one, every rule's patterns are tried.
    #[serde(default)]
    pub path: String,
}

#[derive(Serialize, JsonSchema)]
pub struct GuardTryResult {
    pub matches: Vec<GuardMatch>,
}

#[derive(Serialize, JsonSchema)]
pub struct GuardMatch {
    pub action: GuardAction,
    pub text: Message,
}

/// Gives `read` a new chat that has reached every nested rule folder.
fn with_new_chat<T>(context: &GuardContext, read: impl FnOnce(Chat) -> Result<T>) -> Result<T> {
    let (user, disk) = (UserFolders::of_this_user(), LiveDisk::default());
    let locator = Locator::new(&disk);
    let mut chat = Chat::open(&locator, &user, context)?;
    let project = chat.view.boundary.project.as_ref().and_then(|root| locator.folder(root).ok());
    let walked = project.and_then(|root| Walk::new(&locator).run_to_limit(&root, IgnoreRules::default()).ok());
    let folders = walked.map(|(tree, _)| tree.folders).unwrap_or_default();
    let holders =
        folders.iter().filter(|folder| folder.listing.names().any(|name| RuleFolder::may_start_with(name.as_ref())));
    let own = holders
        .map(|folder| folder.located.real.as_path())
        .filter(|path| chat.other_checkout(path).is_none())
        .collect();
    chat.reload(&own, &Default::default())?;
    read(chat)
}

pub fn list(context: GuardContext) -> Result<GuardListResult> {
    with_new_chat(&context, |chat| {
        let mut guards = Vec::from_iter(chat.known.in_force());
        guards.sort_by_key(|guard| (guard.rule(), guard.header.action != GuardAction::Block));
        let by_rule =
            guards.chunk_by(|one, other| (one.rule(), one.header.action) == (other.rule(), other.header.action));
        let project = chat.view.project();
        Ok(GuardListResult { rules: by_rule.map(|guards| listed(&project, chat.root(), guards)).collect() })
    })
}

/// `guards` share a file and an action. Only a settings file has several.
fn listed(project: &Project, root: &Path, guards: &[&Guard]) -> ListedGuard {
    let (guard, keys) = (guards[0], &guards[0].header);
    let named = ListedGuard { rule: shown(root, guard.rule()), action: keys.action, ..ListedGuard::default() };
    if guard.permission.is_some() {
        let permissions = || guards.iter().filter_map(|guard| guard.permission.as_ref());
        let mut problems: Vec<Message> = permissions().filter_map(|one| one.doubt.clone()).collect();
        problems.dedup();
        return ListedGuard { permissions: permissions().map(|one| one.entry.clone()).collect(), problems, ..named };
    }
    let values = |key| keys.values(key).map(str::to_owned).collect();
    let may_run = |command| verification::program(project, guard.rule(), command).may_run();
    ListedGuard {
        globs: keys.globs.iter().map(|glob| glob.typed.clone()).collect(),
        forbid: values(guard_keys::FORBID),
        forbid_code: values(guard_keys::FORBID_CODE),
        forbid_commands: values(guard_keys::FORBID_COMMANDS),
        forbid_run: values(guard_keys::FORBID_RUN),
        except: values(guard_keys::EXCEPT),
        changed_by: values(guard_keys::CHANGED_BY),
        requires: keys.values(guard_keys::REQUIRES).flat_map(str::lines).map(str::to_owned).collect(),
        read_only: guard.lock().is_some(),
        needs_trust: guard.verification().is_some_and(|command| !may_run(command)),
        verify: guard.verification().map(str::to_owned),
        problems: keys.broken.iter().map(|broken| Message::compose(|| broken.error.to_string())).collect(),
        ..named
    }
}

pub fn try_sample(GuardTryParams { context, text, path }: GuardTryParams) -> Result<GuardTryResult> {
    with_new_chat(&context, |mut chat| {
        let file = paths::typed(&path, chat.view.home());
        let mut calls = vec![(tools::BASH, json!({ "command": text }))];
        calls.extend(file.iter().next().map(|_| (tools::WRITE, json!({ "file_path": file, "content": text }))));
        let mut matches = Vec::new();
        for (tool, arguments) in &calls {
            let call = Call::new(tool, arguments, chat.folder(), chat.view.home(), chat.view.locator);
            chat.reload(&judge::reached_by(&call), &Default::default())?;
            let prediction = Prediction::of(&call, &chat.view, &chat.known.guards);
            let guards = chat.guards(&chat.known);
            let mut judgement = chat.judge(&call, &prediction, &chat.known.guards, &guards);
            // What a commit of this one file would meet.
            judgement.violations.extend(guards.iter().filter_map(|guard| guard.unaccompanied(call.file.as_ref()?)));
            let wording = chat.wording_with(|path| prediction.text_after(path));
            matches.extend(
                judgement
                    .violations
                    .iter()
                    .map(|one| GuardMatch { action: one.action(), text: wording.with_rule(one) }),
            );
        }
        if calls.len() == 1 {
            let wording = chat.wording_with(|_| Some(text.as_str().into()));
            let violations = chat.known.guards.judge_sample("".as_ref(), &text);
            matches
                .extend(violations.iter().map(|one| GuardMatch { action: one.action(), text: wording.with_rule(one) }));
        }
        Ok(GuardTryResult { matches })
    })
}
