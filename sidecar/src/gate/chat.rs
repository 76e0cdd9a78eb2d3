//! One request's view of a chat, which is a session with its subagents: its guards, its state, and what to tell.

use super::{
    Opaque,
    known::KnownGuards,
    report::{GuardNoticeKind, GuardReport},
    state::{Lasting, State},
    words::{self, Wording},
};
use crate::{
    failure::Result,
    files::{locate::Locator, paths::UserFolders},
    guard::{Guard, MAX_FILE_BYTES, Violation},
    message::Message,
    rules::{SessionFacts, config::InjectConfig, sources::DiskView},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// The agent that a request is about, and what the last answer gave.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct GuardContext {
    pub config: Arc<InjectConfig>,
    /// With the `cwd` of the chat. A subagent's own folder is its `currentFolder`.
    pub session: SessionFacts,
    /// The id of the session that the user sees.
    pub chat: String,
    pub guards: String,
    pub state: Option<Opaque<State>>,
    /// What was stored for the chat. It is read only while there is no state.
    pub stored: String,
    /// Whether a rule waits for a file to change.
    pub follows_writes: bool,
    /// Whether any of dsh's jobs is running for the chat.
    pub has_jobs: bool,
    /// The chat's other agents that are still at work.
    pub working_agents: Vec<String>,
}

/// What a request changed in the chat.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChatUpdate {
    /// Null when they are those of the request.
    pub guards: Option<String>,
    pub state: Opaque<State>,
    /// To store, and to send as `stored` when the chat resumes. Empty for nothing.
    pub stored: String,
    pub is_guarded: bool,
    /// The end of the turn needs no `gate/stop`.
    pub is_settled: bool,
    /// The paths that are to bring their rules.
    pub changed: Vec<ChangedFiles>,
    pub report: GuardReport,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChangedFiles {
    pub agent: String,
    pub paths: Vec<PathBuf>,
    /// They may be background work, or someone else's.
    pub is_uncertain: bool,
}

pub struct Chat<'a> {
    pub context: &'a GuardContext,
    /// Of the chat's own project.
    pub view: DiskView<'a>,
    pub state: State,
    /// Up to date after `reload`.
    pub known: Arc<KnownGuards>,
    pub new_guards: Option<String>,
    pub changed: Vec<ChangedFiles>,
    /// For the model.
    pub paragraphs: Vec<String>,
    pub report: GuardReport,
}

impl<'a> Chat<'a> {
    pub fn open(locator: &'a Locator<'a>, user: &'a UserFolders, context: &'a GuardContext) -> Result<Self> {
        context.config.validate()?;
        let state = match &context.state {
            Some(state) => state.0.clone(),
            None => State { lasting: Lasting::read(&context.stored)?, ..State::default() },
        };
        Ok(Self {
            context,
            view: DiskView::new(locator, user, &context.config, context.session.cwd.as_deref()),
            state,
            known: KnownGuards::read(&context.guards)?,
            new_guards: None,
            changed: Vec::new(),
            paragraphs: Vec::new(),
            report: GuardReport::default(),
        })
    }

    pub fn close(self) -> ChatUpdate {
        let State { lasting, calls, has_worked, .. } = &self.state;
        let has_due_check = lasting.unverified.values().flat_map(|files| files.values()).any(|one| !one.is_past);
        ChatUpdate {
            guards: self.new_guards,
            stored: lasting.to_text(),
            is_guarded: !self.known.in_force().is_empty(),
            is_settled: !has_worked
                && !has_due_check
                && !lasting.has_due_need()
                && calls.is_empty()
                && lasting.tallies.paths().len() == 0,
            changed: self.changed,
            report: GuardReport { message: words::message(&self.paragraphs), ..self.report },
            state: Opaque(self.state),
        }
    }

    pub fn agent(&self) -> &'a str {
        self.context.session.id.as_deref().unwrap_or_default()
    }

    pub fn root(&self) -> &Path {
        self.view.root().unwrap_or("".as_ref())
    }

    /// Where the agent's relative paths start.
    pub fn folder(&self) -> Option<&Path> {
        self.context.session.current_folder.as_deref().or(self.view.start.as_deref())
    }

    /// Those that hold for this agent. `known` is a clone of the chat's own, so that the state can change meanwhile.
    pub fn guards<'g>(&self, known: &'g KnownGuards) -> Vec<&'g Guard> {
        known.in_force().iter().filter(|guard| !self.state.lasting.waived.contains(guard.source.name())).collect()
    }

    /// Words about files as they are on the disk now.
    pub fn wording(&self) -> Wording<'_> {
        let read = |path: &Path| self.view.read_up_to(&self.view.locator.locate(path).ok()?, MAX_FILE_BYTES).ok();
        self.wording_with(move |path| Some(read(path)?.content.as_str().into()))
    }

    /// A file that the model may not read is never quoted, since dsh logs and uploads our notices too.
    pub fn wording_with<'w>(&'w self, text_of: impl Fn(&Path) -> Option<std::rc::Rc<str>> + 'w) -> Wording<'w> {
        let is_denied = |path: &Path| self.known.guards.list.iter().any(|guard| guard.judge_read(path).is_some());
        let may_quote = move |path: &Path| !is_denied(path) && !crate::secrets::is_secret_file(path);
        Wording { root: self.root(), text_of: Box::new(move |path| may_quote(path).then(|| text_of(path))?) }
    }

    pub fn tell_user(&mut self, kind: GuardNoticeKind, about: &[Violation], text: Message) {
        let notice = self.wording().notice(kind, about, text);
        self.report.notices.push(notice);
    }

    /// The model also gets the text of each rule, unless it has it.
    pub fn tell_model(&mut self, about: &[Violation], paragraph: String) {
        self.report.bring_rules(about.iter().map(|violation| violation.guard));
        self.paragraphs.push(paragraph);
    }
}
