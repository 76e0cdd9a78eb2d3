//! The cards of a drafting session, and the user's decisions about them.

use super::{
    placement, proof,
    prose::{self, Prose, with_view},
    session::DraftSession,
    store::{DraftState, Evidence, Record, RuleDraft, SentencePlace, Store},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{header, text},
    guard::verification,
    message,
    message::Message,
    process::Cancel,
    rules::{
        RuleFolder, SessionFacts,
        config::InjectConfig,
        guard_keys::VERIFY,
        reason::Reason,
        sources::{self, DiskView},
    },
    setup,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Serialize, JsonSchema)]
pub struct DraftListResult {
    root: PathBuf,
    cards: Vec<DraftCard>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DraftCard {
    name: String,
    /// A decision names the card by this.
    digest: String,
    state: DraftState,
    sentence: String,
    /// Null for the user's words in the chat.
    place: Option<SentencePlace>,
    /// The file that an approval writes, from the project's root.
    path: String,
    /// `added` goes into that file's header. Otherwise it is all of a new file.
    is_in_header: bool,
    added: String,
    /// What the user edits.
    text: String,
    is_edited: bool,
    evidence: Vec<Evidence>,
    /// What an approved guard still needs before it holds.
    obstacle: Option<Message>,
}

#[derive(Deserialize, JsonSchema)]
pub struct DraftDecideParams {
    #[serde(flatten)]
    target: DraftSession,
    digest: String,
    decision: DraftDecision,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum DraftDecision {
    Approve,
    Decline,
    /// Proves this text on the project as it is now, and leaves the card open.
    Revise {
        text: String,
    },
}

pub fn list(DraftSession { session, config }: DraftSession) -> Result<DraftListResult> {
    let Record { cwd, workspace_id, drafts, .. } = Store::of(&session).load()?;
    with_view(&cwd, &config, |view, root| {
        let facts = SessionFacts { cwd: Some(root.to_owned()), workspace_id, ..SessionFacts::default() };
        let card = |draft: RuleDraft| DraftCard {
            digest: draft.digest(),
            obstacle: (draft.state == DraftState::Approved)
                .then(|| obstacle(view, &facts, &root.join(&draft.destination.path)))
                .flatten(),
            is_in_header: draft.destination.version.is_some(),
            name: draft.name,
            state: draft.state,
            sentence: draft.sentence,
            place: draft.place,
            path: draft.destination.path,
            added: draft.destination.added,
            text: draft.text,
            is_edited: draft.is_edited,
            evidence: draft.evidence,
        };
        Ok(DraftListResult { root: root.to_owned(), cards: drafts.into_iter().map(card).collect() })
    })
}

/// Why the guard in this file does not hold in the project's chats now.
fn obstacle(view: &DiskView, facts: &SessionFacts, file: &Path) -> Option<Message> {
    let (project, loaded) = (view.project(), sources::gather(view, facts, [file].into_iter()));
    let of_file = || loaded.iter().filter(|source| source.file() == file);
    if let Some(guard) = of_file().find_map(|source| source.guard()) {
        let command = guard.values(VERIFY).next()?;
        return (!verification::program(&project, file, command).may_run()).then(|| {
            message!(
                "Its `verify` command does not run until you trust it. Type `/project` to review it, and `/project trust`.",
                "在你信任之前，它的 `verify` 命令不会运行。请输入 `/project` 查看，再输入 `/project trust`。"
            )
        });
    }
    let is_in_use = RuleFolder::of(file).is_some_and(|folder| sources::is_in_use(&project, view.config, folder.place));
    Some(match of_file().find_map(|source| source.refusal.as_ref()) {
        // A rule with `branches` waits for its branch.
        Some(Reason::Filtered { .. } | Reason::UnknownFact { .. }) => return None,
        Some(reason) => message!("The guard does not hold: {reason}.", "此守卫没有生效：{reason}。"),
        None if file.exists() && !is_in_use => message!(
            "This project is not in use, so the guard does not hold yet. Type `/project use` to load its agent setup, which runs no program. `/project` lists that setup.",
            "此项目尚未启用，守卫还不会生效。请输入 `/project use` 加载它的代理配置，这不会运行任何程序。可用 `/project` 查看这些配置。"
        ),
        None => message!("The file or its guard has been removed since.", "此文件或其中的守卫后来被删除了。"),
    })
}

pub fn decide(DraftDecideParams { target, digest, decision }: DraftDecideParams) -> Result<DraftListResult> {
    if setup::is_started_by_agent() {
        let problem = message!(
            "Only the user decides about a draft, and this is an agent's shell or a hook.",
            "只有用户能对草稿做决定，而这里是代理的 shell 或钩子。"
        );
        return Err(Failure::new(ErrorCode::Protected, problem));
    }
    let store = Store::of(&target.session);
    // A backtest takes a while, so it runs outside the lock.
    let revised = match &decision {
        DraftDecision::Revise { text } => Some(revise(&store.load()?, &target.config, &digest, text)?),
        _ => None,
    };
    store.change(|record| {
        let at = index_of(record, &digest)?;
        let draft = &mut record.drafts[at];
        match (revised, decision) {
            (Some(revised), _) => *draft = revised,
            (None, DraftDecision::Approve) => {
                with_view(&record.cwd, &target.config, |view, root| placement::write(view, root, &draft.destination))?;
                draft.state = DraftState::Approved;
            }
            (None, _) => draft.state = DraftState::Declined,
        }
        Ok(())
    })?;
    list(target)
}

/// Of the draft that the user saw. One that was declined may still be taken up.
fn index_of(record: &Record, digest: &str) -> Result<usize> {
    let is_meant = |draft: &RuleDraft| draft.state != DraftState::Approved && draft.digest() == digest;
    record.drafts.iter().position(is_meant).ok_or_else(|| {
        let problem = message!(
            "This draft has been replaced, withdrawn or approved meanwhile, so nothing was done.",
            "此草稿在此期间已被替换、撤回或批准，因此没有执行任何操作。"
        );
        Failure::new(ErrorCode::Stale, problem)
    })
}

fn revise(record: &Record, config: &InjectConfig, digest: &str, text: &str) -> Result<RuleDraft> {
    let old = &record.drafts[index_of(record, digest)?];
    let text = format!("{}\n", text::normalise(text.to_owned()).trim_end());
    let body = |text: &str| header::parse(text).map(|document| document.body.trim().to_owned()).ok();
    let mut draft = RuleDraft {
        is_edited: old.is_edited || text != old.text,
        needs_own_file: old.needs_own_file || body(&text) != body(&old.text),
        state: DraftState::Open,
        text,
        ..old.clone()
    };
    with_view(&record.cwd, config, |view, root| {
        let prose = Prose::of(view, root)?;
        if let Some(place) = &mut draft.place {
            let file = prose.read(&root.join(&place.path)).ok();
            place.line = file.and_then(|file| prose::line_of(&old.sentence, &file.text)).unwrap_or(place.line);
        }
        proof::prove(&prose, record, &mut draft, &Cancel::new())
    })?;
    Ok(draft)
}
