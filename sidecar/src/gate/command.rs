//! `/rule`: a chat's guards, and the user's leave to pass one.

use super::{
    chat::{Chat, ChatUpdate, GuardContext},
    report::NoticeRule,
    words,
};
use crate::{
    dsh::events::USER_MESSAGE,
    failure::{ErrorCode, Failure, Result},
    files::{disk::LiveDisk, locate::Locator, paths::UserFolders},
    guard::{Guard, shown},
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Types of events in dsh's log. A stored format.
const NOTICE_ROW: &str = "plugin:prompt-file-injector/guard-notice";
const LEAVE_ROW: &str = "plugin:prompt-file-injector/guard-leave";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GateCommandParams {
    pub guards: GuardContext,
    /// What the user typed after `/rule`.
    pub input: String,
    /// Oldest first.
    #[serde(default)]
    pub rows: Vec<LoggedRow>,
    /// The row whose button was pressed.
    pub refusal_id: Option<String>,
}

/// A row of the guards, or a message to the model, from the chat's log.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LoggedRow {
    pub r#type: String,
    pub id: String,
    /// Of the notice, or of the message's source.
    pub kind: String,
    pub rules: Vec<NoticeRule>,
}

impl GateCommandParams {
    /// The refusal whose button was pressed, or else those since the user last wrote or allowed.
    fn waiting_refusals(&self) -> Vec<&LoggedRow> {
        let is_users = |row: &LoggedRow| row.r#type == LEAVE_ROW || (row.r#type == USER_MESSAGE && row.kind == "user");
        let mut rows = match &self.refusal_id {
            Some(id) => Vec::from_iter(self.rows.iter().filter(|row| row.id == *id)),
            None => Vec::from_iter(self.rows.rsplit(is_users).next().unwrap_or_default()),
        };
        rows.retain(|row| row.r#type == NOTICE_ROW && row.kind == "refused");
        rows
    }
}

/// The user's answer to refusals that the agent is still stuck at.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "GuardLeave")]
pub struct Leave {
    /// The ids of their rows.
    pub refusals: Vec<String>,
    pub names: BTreeSet<String>,
    pub is_always: bool,
    /// Tells the model to go on.
    pub prompt: String,
}

#[derive(Serialize, JsonSchema)]
pub struct GateCommandResult {
    pub text: Message,
    pub leave: Option<Leave>,
    pub chat: ChatUpdate,
}

pub fn command(params: GateCommandParams) -> Result<GateCommandResult> {
    let (user, disk) = (UserFolders::of_this_user(), LiveDisk::default());
    let locator = Locator::new(&disk);
    let mut chat = Chat::open(&locator, &user, &params.guards)?;
    chat.reload(&Default::default(), &Default::default())?;
    let words: Vec<&str> = params.input.split_whitespace().collect();
    let (text, leave) = match words.as_slice() {
        [] => (chat.list_guards(), None),
        ["allow", name @ .., "always"] => chat.allow(&name.join(" "), true, &params.waiting_refusals())?,
        ["allow", name @ ..] => chat.allow(&name.join(" "), false, &params.waiting_refusals())?,
        _ => {
            let usage = message!(
                "Type /rule, /rule allow NAME, /rule allow NAME always, or /rule draft.",
                "请输入 /rule、/rule allow 名称、/rule allow 名称 always 或 /rule draft。"
            );
            return Err(Failure::new(ErrorCode::Usage, usage));
        }
    };
    Ok(GateCommandResult { text, leave, chat: chat.close() })
}

impl Chat<'_> {
    /// One guard of each rule file, and of each entry of a list.
    fn rules(&self) -> Vec<&Guard> {
        let mut rules = Vec::from_iter(self.known.in_force());
        rules.sort_by_key(|guard| (guard.source.name(), guard.rule()));
        rules.dedup_by_key(|guard| (guard.source.name(), guard.rule()));
        rules
    }

    fn name_of(&self, typed: &str) -> Result<String> {
        let is_meant = |guard: &&Guard| {
            guard.source.name().eq_ignore_ascii_case(typed)
                || (guard.permission.is_none() && shown(self.root(), guard.rule()) == typed)
        };
        let name = self.known.guards.list.iter().find(is_meant).map(|guard| guard.source.name().to_owned());
        name.ok_or_else(|| {
            let problem = message!(
                "This chat has no guard named {typed}. /rule lists them.",
                "本对话没有名为 {typed} 的守卫。可用 /rule 查看。"
            );
            Failure::new(ErrorCode::NotFound, problem)
        })
    }

    /// Without a name, it is about the rules of the last refusal.
    fn allow(&mut self, typed: &str, is_always: bool, refusals: &[&LoggedRow]) -> Result<(Message, Option<Leave>)> {
        let names: BTreeSet<String> = match refusals.last() {
            _ if !typed.is_empty() => [self.name_of(typed)?].into(),
            Some(last) => last.rules.iter().map(|rule| rule.name.clone()).collect(),
            None => {
                let problem = message!(
                    "No refusal is waiting for you. Name the rule: /rule allow NAME.",
                    "没有等待你处理的拒绝。请指明规则：/rule allow 名称。"
                );
                return Err(Failure::new(ErrorCode::Usage, problem));
            }
        };
        let listed = Vec::from_iter(names.iter().map(String::as_str)).join(", ");
        let text = if is_always {
            self.state.lasting.waived.extend(names.iter().cloned());
            message!("{listed} is waived for this chat.", "已在本对话中豁免 {listed}。")
        } else {
            self.state.lasting.allowances.extend(names.iter().map(|name| (name.clone(), None)));
            message!("The next call that {listed} would refuse will run.", "{listed} 将要拒绝的下一次调用会被放行。")
        };

        let is_answered = |refusal: &&LoggedRow| refusal.rules.iter().any(|rule| names.contains(&rule.name));
        let mut answered: Vec<&LoggedRow> = refusals.iter().copied().rev().filter(is_answered).collect();
        answered.truncate(if is_always { usize::MAX } else { 1 });
        let leave = answered.first().map(|last| Leave {
            refusals: answered.iter().map(|refusal| refusal.id.clone()).collect(),
            prompt: words::leave_to_retry(last.rules.iter().filter(|rule| names.contains(&rule.name)), is_always),
            names: names.clone(),
            is_always,
        });
        Ok((text, leave))
    }

    fn list_guards(&self) -> Message {
        let line = |guard: &&Guard| {
            let (name, state) = (guard.source.name(), &self.state);
            let mut notes = Vec::new();
            if state.lasting.waived.contains(name) {
                notes.push(message!("waived for this chat", "已在本对话中豁免"));
            } else if state.lasting.allowances.get(name) == Some(&None) {
                notes.push(message!("its next refused call will run", "下一次被拒绝的调用会被放行"));
            }
            if state.lasting.kept.iter().any(|kept| kept.source.rule == guard.source.rule) {
                notes.push(message!("kept as it was before its file changed", "按文件更改前的内容保留"));
            }
            notes.push(match state.refusals.get(name) {
                Some((count, last)) => message!("refusals: {count}, last {last}", "拒绝次数：{count}，最近一次 {last}"),
                None => message!("no refusal", "没有拒绝过"),
            });
            let (heading, rule, notes) =
                (words::heading(guard), shown(self.root(), guard.rule()), Message::join(&notes).unwrap_or_default());
            message!("- {heading} ({rule}; {notes})", "- {heading}（{rule}；{notes}）")
        };
        let lines: Vec<Message> = self.rules().iter().map(line).collect();
        if lines.is_empty() {
            message!("This chat has no guards.", "本对话没有守卫。")
        } else {
            Message::lines(&lines)
        }
    }
}
