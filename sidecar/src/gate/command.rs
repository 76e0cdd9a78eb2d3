//! `/rule`: a chat's guards, and the user's leave to pass one.

use super::{
    chat::{Chat, ChatUpdate, GuardContext},
    words,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{disk::LiveDisk, locate::Locator, paths::UserFolders},
    guard::{Guard, shown},
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
pub struct GateCommandParams {
    pub guards: GuardContext,
    /// What the user typed after `/rule`.
    pub input: String,
}

#[derive(Serialize, JsonSchema)]
pub struct GateCommandResult {
    pub text: Message,
    pub chat: ChatUpdate,
}

pub fn command(params: GateCommandParams) -> Result<GateCommandResult> {
    let (user, disk) = (UserFolders::of_this_user(), LiveDisk::default());
    let locator = Locator::new(&disk);
    let mut chat = Chat::open(&locator, &user, &params.guards)?;
    chat.reload(&Default::default(), &Default::default())?;
    let words: Vec<&str> = params.input.split_whitespace().collect();
    let text = match words.as_slice() {
        [] => chat.list_guards(),
        ["allow", name @ .., "always"] if !name.is_empty() => chat.allow(&name.join(" "), true)?,
        ["allow", name @ ..] if !name.is_empty() => chat.allow(&name.join(" "), false)?,
        _ => {
            let usage = message!(
                "Type /rule, /rule allow NAME, or /rule allow NAME always.",
                "请输入 /rule、/rule allow 名称 或 /rule allow 名称 always。"
            );
            return Err(Failure::new(ErrorCode::Usage, usage));
        }
    };
    Ok(GateCommandResult { text, chat: chat.close() })
}

impl Chat<'_> {
    /// One guard of each rule file.
    fn rules(&self) -> Vec<&Guard> {
        let mut rules = Vec::from_iter(self.known.in_force());
        rules.sort_by_key(|guard| (guard.source.name(), guard.rule()));
        rules.dedup_by_key(|guard| guard.rule());
        rules
    }

    fn allow(&mut self, typed: &str, is_always: bool) -> Result<Message> {
        let guards = Vec::from_iter(&self.known.guards.list);
        let is_meant = |guard: &&&Guard| {
            guard.source.name().eq_ignore_ascii_case(typed) || shown(self.root(), guard.rule()) == typed
        };
        let Some(name) = guards.iter().find(is_meant).map(|guard| guard.source.name().to_owned()) else {
            let problem = message!(
                "This chat has no guard named {typed}. /rule lists them.",
                "本对话没有名为 {typed} 的守卫。可用 /rule 查看。"
            );
            return Err(Failure::new(ErrorCode::NotFound, problem));
        };
        if is_always {
            self.state.lasting.waived.insert(name.clone());
            return Ok(message!("{name} is waived for this chat.", "已在本对话中豁免 {name}。"));
        }
        self.state.allowances.insert(name.clone(), None);
        Ok(message!("The next call that {name} would refuse will run.", "{name} 将要拒绝的下一次调用会被放行。"))
    }

    fn list_guards(&self) -> Message {
        let line = |guard: &&Guard| {
            let (name, state) = (guard.source.name(), &self.state);
            let mut notes = Vec::new();
            if state.lasting.waived.contains(name) {
                notes.push(message!("waived for this chat", "已在本对话中豁免"));
            } else if state.allowances.get(name) == Some(&None) {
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
