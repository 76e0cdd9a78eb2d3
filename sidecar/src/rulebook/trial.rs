//! Trying the rules, saved or not: on one call, and on the project's past.

use super::{
    RulePlace,
    draft::{DraftDisk, EditedRule},
    edit::{RuleTarget, absolute},
};
use crate::{
    call::tools,
    check::backtest::{self, Backtest, CommitSpan, Progress},
    failure::{ErrorCode, Failure, Result},
    files::{
        disk::{Disk, LiveDisk},
        paths, text,
    },
    gate::{self, CallTrial},
    guard::{Guard, GuardSource, Guards},
    process::Cancel,
    project::{Place, Tool},
    rules::{
        RuleFolder,
        config::MAX_CAP_BYTES,
        sources::{self, DiskView},
    },
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeSet;

#[derive(Deserialize, JsonSchema)]
pub struct RuleTryParams {
    pub place: RulePlace,
    pub call: TriedCall,
    /// Tried in the place of its file.
    pub draft: Option<EditedRule>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum TriedCall {
    /// Read as bash.
    Command {
        text: String,
    },
    /// `text` is the file's whole new text.
    Write {
        path: String,
        text: String,
    },
    Read {
        path: String,
    },
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RuleTryResult {
    pub trial: CallTrial,
    /// Otherwise the project was tried as if it were.
    pub is_in_use: bool,
}

fn is_in_use(view: &DiskView, place: &Place) -> bool {
    sources::is_in_use(&view.project(), view.config, place)
}

/// Whether a chat in the project would load `.dsh/rules`.
pub fn is_own_folder_in_use(view: &DiskView) -> bool {
    RuleFolder::places().filter(|place| place.tool == Tool::Dsh).any(|place| is_in_use(view, place))
}

impl RulePlace {
    fn disk_with(&self, draft: Option<&EditedRule>) -> Result<Box<dyn Disk>> {
        let Some(draft) = draft else { return Ok(Box::new(LiveDisk::default())) };
        let target = self.open(&LiveDisk::default(), |view| RuleTarget::find(view, &draft.path))?;
        Ok(Box::new(DraftDisk::new(&target, draft.text_for(&target)?)))
    }

    /// The guards of the listed rules, whether they are on or not.
    fn possible_guards(&self, view: &DiskView) -> Vec<Guard> {
        let sources = self.possible_sources(view);
        let sources = BTreeSet::from_iter(sources.iter().filter_map(|source| GuardSource::of(view, source)));
        sources.into_iter().filter_map(|source| Guard::new(source, view.home())).collect()
    }
}

pub fn try_call(RuleTryParams { place, call, draft }: RuleTryParams) -> Result<RuleTryResult> {
    let (tool, input) = match call {
        TriedCall::Command { text } => (tools::BASH, json!({ "command": text })),
        TriedCall::Write { path, text } => (tools::WRITE, json!({ "file_path": path, "content": text })),
        TriedCall::Read { path } => (tools::READ, tools::read_arguments(&path)),
    };
    let disk = place.disk_with(draft.as_ref())?;
    place.open(disk.as_ref(), |view| {
        if let Some(problem) = view.project().problem {
            return Err(Failure::new(ErrorCode::Config, problem.message));
        }
        let folder = draft.as_ref().and_then(|draft| RuleFolder::of(&absolute(view, &draft.path)));
        let is_in_use = folder.map_or_else(|| is_own_folder_in_use(view), |folder| is_in_use(view, folder.place));
        // A rule is tried before it is put to use.
        let mut config = view.config.clone();
        config.assumes_use = !is_in_use;
        let view = DiskView::new(view.locator, view.places, &config, place.session.cwd.as_deref());
        Ok(RuleTryResult { trial: gate::try_call(&view, place.session.clone(), tool, input)?, is_in_use })
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct RuleBacktestParams {
    place: RulePlace,
    /// As the list has them. Without any, and without a draft, every rule with a guard, whether it is on or not.
    #[serde(default)]
    paths: Vec<String>,
    draft: Option<EditedRule>,
    commits: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct RuleBacktestResult {
    backtest: Backtest,
    /// The oldest first.
    chart: Vec<CommitSpan>,
}

pub fn backtest(params: RuleBacktestParams, cancel: &Cancel) -> Result<RuleBacktestResult> {
    let RuleBacktestParams { place, paths, draft, commits } = params;
    let disk = place.disk_with(draft.as_ref())?;
    place.open(disk.as_ref(), |view| {
        let listed = paths.iter().chain(draft.as_ref().map(|draft| &draft.path));
        let wanted = BTreeSet::from_iter(listed.map(|path| absolute(view, path)));
        let mut guards = place.possible_guards(view);
        guards.retain(|guard| wanted.is_empty() || wanted.contains(guard.rule()));
        let mut backtest = backtest::run(view, &Guards::new(guards), commits as usize, &|_, _, _| {}, cancel)?;
        Ok(RuleBacktestResult { chart: std::mem::take(&mut backtest.chart), backtest })
    })
}

/// For `rule backtest`. Without a `subject`, every rule with a guard.
pub fn backtest_named(
    place: &RulePlace,
    subject: Option<&str>,
    commits: usize,
    show_progress: Progress,
) -> Result<Backtest> {
    place.open(&LiveDisk::default(), |view| {
        let mut guards = place.possible_guards(view);
        if let Some(subject) = subject {
            guards = named(view, guards, subject)?;
        }
        backtest::run(view, &Guards::new(guards), commits, show_progress, &Cancel::new())
    })
}

/// `subject` is a rule's name, or a file, which need not be in a rule folder yet.
fn named(view: &DiskView, mut guards: Vec<Guard>, subject: &str) -> Result<Vec<Guard>> {
    let typed = view.start.as_ref().map(|cwd| cwd.join(paths::typed(subject, view.home())));
    let file = typed.and_then(|typed| dunce::canonicalize(typed).ok()).filter(|file| file.is_file());
    guards.retain(|guard| {
        guard.source.name().eq_ignore_ascii_case(subject) || file.iter().any(|file| guard.source.is_at(file))
    });
    if let Some((file, root)) = file.zip(view.root()).filter(|_| guards.is_empty()) {
        let text = text::read(&file, MAX_CAP_BYTES)
            .map_err(|fault| Failure::new(ErrorCode::Usage, format!("cannot read {subject}: {fault}")))?;
        guards.extend(Guard::new(GuardSource::new(&file, &text, root), view.home()));
    }
    if guards.is_empty() {
        let message = format!("{subject} is neither the name nor the file of a rule with a guard");
        return Err(Failure::new(ErrorCode::NotFound, message));
    }
    Ok(guards)
}
