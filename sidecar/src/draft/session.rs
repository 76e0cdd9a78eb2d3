//! Starting a drafting session, and what it is told.

use super::{
    chat::{ChatEntry, RecentChat},
    framed,
    prose::{Prose, with_view},
    store::{Record, Store},
    tool,
};
use crate::{
    call::{confined::ConfinedSession, tools},
    failure::{ErrorCode, Failure, Result},
    files::paths,
    message,
    message::Language,
    recipes::{RECIPES, Survey},
    rules::{SessionFacts, config::InjectConfig},
    secrets,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Past this the model gets a file's path, and reads it by itself.
const MAX_PROSE_BYTES: usize = 128 << 10;
const MAX_LISTED_FILES: usize = 300;

#[derive(Deserialize, JsonSchema)]
pub struct DraftSession {
    /// The id of the drafting session.
    pub session: String,
    #[serde(default)]
    pub config: InjectConfig,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DraftPrepareParams {
    #[serde(flatten)]
    target: DraftSession,
    /// The chat that the user is in.
    chat: SessionFacts,
    /// Its prompts and tool calls, oldest first.
    #[serde(default)]
    entries: Vec<ChatEntry>,
    /// What the user typed after `/rule draft`.
    #[serde(default)]
    input: String,
    #[serde(default)]
    is_in_chinese: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DraftDescribeParams {
    #[serde(flatten)]
    target: DraftSession,
    /// It is a fork of that session which is to be described.
    #[serde(default)]
    is_fork: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct DraftPrepareResult {
    /// Where the session is to start.
    cwd: PathBuf,
    title: String,
    /// dsh's preset that has the tools to read and search, and leaves room for our instructions.
    preset: &'static str,
    /// Its first message, which the user sees.
    prompt: String,
    /// What the model needs beside that. It is no prompt, so that its words fire no rule and no hook.
    material: String,
}

/// Checks everything that could fail before the session is created.
pub fn prepare(params: DraftPrepareParams) -> Result<DraftPrepareResult> {
    let DraftPrepareParams { target, chat, entries, input, is_in_chinese } = params;
    if chat.without_pages {
        let problem = message!(
            "Drafts are approved in the web app, and nobody can approve one here, so nothing was drafted. Type /rule draft in `dsh web`.",
            "草稿需要在网页应用中批准，而这里无人可以批准，因此没有起草。请在 `dsh web` 中输入 /rule draft。"
        );
        return Err(Failure::new(ErrorCode::NotApproved, problem));
    }
    let (cwd, input) = (chat.cwd.unwrap_or_default(), input.trim());
    let language = if is_in_chinese { Language::Chinese } else { Language::English };
    with_view(&cwd, &target.config, |view, root| {
        let prose = Prose::of(view, root)?;
        let named = Some(paths::tidy(&view.locator.resolve(&cwd).join(paths::typed(input, view.home()))))
            .filter(|path| !input.is_empty() && path.exists());
        let mut documents = prose.documents();
        match &named {
            Some(file) if file.is_file() => documents = vec![(file.clone(), prose.read(file)?.text)],
            Some(folder) => documents.retain(|(path, _)| path.starts_with(folder)),
            None => {}
        }
        let mut recent = RecentChat::of(entries, view);
        let is_from_files = named.is_some() || (input.is_empty() && !recent.has_reply);
        if is_from_files && documents.is_empty() {
            let problem = message!(
                "There is no rule or instruction file here to draft from. Say the rule: /rule draft Never force a push.",
                "这里没有可供起草的规则或指令文件。请直接说出规则：/rule draft 不要强制推送。"
            );
            return Err(Failure::new(ErrorCode::NotFound, problem));
        }
        if is_from_files {
            recent = RecentChat::default();
        }
        let request = match (is_from_files, input) {
            (true, "") => message!(
                "Draft guards from this project's rule and instruction files.",
                "请根据此项目的规则和指令文件起草守卫。"
            ),
            (true, _) => message!("Draft guards from the rules in `{input}`.", "请根据 `{input}` 中的规则起草守卫。"),
            (false, "") => message!(
                "Draft a guard from my last correction of the agent. If I corrected nothing, draft guards from this project's rule and instruction files.",
                "请根据我最近一次对代理的纠正起草守卫。如果我没有纠正过什么，就根据此项目的规则和指令文件起草。"
            ),
            (false, _) => message!("Draft a guard for this rule:\n\n{input}", "请为这条规则起草守卫：\n\n{input}"),
        };
        let room = if is_from_files { MAX_PROSE_BYTES } else { 0 };
        let mut parts = vec![about_project(&prose)?, about_files(&prose, &documents, room), about_chat(&recent)];
        if is_from_files {
            parts.push(about_unreadable(&prose.unreadable(named.as_deref().unwrap_or(root))));
        }
        parts.retain(|part| !part.is_empty());
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        Store::of(&target.session).create(&Record::new(language, cwd.clone(), chat.workspace_id, recent.calls))?;
        Ok(DraftPrepareResult {
            cwd: cwd.clone(),
            title: language.apply(|| message!("Guards for {name}", "{name} 的守卫").to_string()),
            preset: "standard",
            prompt: language.apply(|| request.to_string()),
            material: parts.join("\n").trim_end().to_owned(),
        })
    })
}

fn about_project(prose: &Prose) -> Result<String> {
    let survey = Survey::of(prose.view)?;
    let offered = RECIPES.iter().filter(|recipe| !recipe.is_added(&survey) && recipe.misfit(&survey).is_none());
    let recipes: String =
        offered.map(|recipe| format!("- {}: {}\n", recipe.name, (recipe.summary)().english())).collect();
    let mut top = Vec::from_iter(prose.files.iter().filter_map(|file| file.split_inclusive('/').next()));
    top.dedup();
    top.truncate(MAX_LISTED_FILES);
    let top = framed("folder", &[("path", prose.root.display().to_string())], &top.join("\n"));
    let recipes = if recipes.is_empty() { "none\n" } else { recipes.as_str() };
    Ok(format!("The project's root holds:\n{top}\nThe recipes that fit this project:\n{recipes}"))
}

/// Gives the files whole while they fit into `room` bytes, and names the others.
fn about_files(prose: &Prose, documents: &[(PathBuf, String)], mut room: usize) -> String {
    let (mut text, mut others) = (String::new(), Vec::new());
    for (path, content) in documents {
        let (relative, base) = (prose.relative(path), prose.base_of(path));
        if content.len() > room {
            others.push(if base.is_empty() { relative } else { format!("{relative} (base: {base})") });
            continue;
        }
        room -= content.len();
        let attributes = [("path", relative), ("base", base)];
        text +=
            &framed("prose", &attributes[..if attributes[1].1.is_empty() { 1 } else { 2 }], &secrets::redact(content));
    }
    if !text.is_empty() {
        text.insert_str(0, "The files to draft from:\n");
    }
    if let Some(more) = others.len().checked_sub(MAX_LISTED_FILES).filter(|more| *more > 0) {
        others.splice(MAX_LISTED_FILES.., [format!("… and {more} more")]);
    }
    if !others.is_empty() {
        text += "These rule and instruction files are not shown. Read those that the request needs:\n";
        text += &framed("list", &[], &others.join("\n"));
    }
    text
}

fn about_unreadable(failures: &[Failure]) -> String {
    let causes = Vec::from_iter(failures.iter().take(MAX_LISTED_FILES).map(|failure| failure.message.english()));
    if causes.is_empty() {
        return String::new();
    }
    format!("Tell the user that these files could not be drafted from:\n{}", framed("list", &[], &causes.join("\n")))
}

fn about_chat(recent: &RecentChat) -> String {
    if recent.calls.is_empty() {
        return String::new();
    }
    format!(
        "The end of the chat that the user came from, with the agent's commands and writes. In each proposal, give \
         as `mistake` the number of the call that broke the rule, or 0 if none did:\n{}",
        recent.text
    )
}

pub fn describe(DraftDescribeParams { target, is_fork }: DraftDescribeParams) -> Result<ConfinedSession> {
    let mut instructions = include_str!("instructions.md").trim_end().to_owned();
    if is_fork {
        instructions += "\n\nThis chat is a fork. The cards of your proposals appear only in the drafting session that it \
                         was forked from, so tell the user to decide there.";
    }
    // An unreadable store is reported by the first proposal.
    if Store::of(&target.session).load().is_ok_and(|record| record.language == Language::Chinese) {
        instructions += "\n\n请用中文与用户交流。";
    }
    Ok(ConfinedSession::new(
        "drafting",
        instructions,
        vec![tool::declaration()],
        &[tools::READ, tools::GLOB, tools::GREP],
    ))
}
