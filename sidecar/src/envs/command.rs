//! `/env`: reading what was typed, and wording the answer.

use super::{
    address::ListedEnvironment,
    choose,
    discover::{self, EnvListing},
    entry::{OneLine, Slot},
    scope::{EnvScope, EnvSession},
    selection::{self, EnvSource, EnvStatus},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::paths,
    message,
    message::Message,
    process::Cancel,
};
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

fn help() -> Message {
    message!(
        "\
/env: show this session's environments
/env list [filter]: list what can be chosen, with addresses
/env python=ADDRESS r=ADDRESS cli=ADDRESS: choose one or more; nothing after = empties the slot
/env clear: forget this session's choice
/env default: make this choice the default for the workspace's new chats
/env default clear: remove that default
/env add PATH: pin an environment's folder, its interpreter, or a name on PATH such as python3.11
/env unpin ADDRESS|PATH: remove a pin
/env refresh: list, asking conda and WSL again
/env wsl: scan WSL again (Windows)
An ADDRESS is one from the list (conda:base, venv:.venv), a name that only one has, or a path.",
        "\
/env：显示此会话的环境
/env list [筛选词]：列出可选的环境及其地址
/env python=地址 r=地址 cli=地址：选择一个或多个环境；= 后留空则清空该项
/env clear：清除此会话的选择
/env default：把当前选择设为此工作区新对话的默认值
/env default clear：移除该默认值
/env add 路径：固定一个环境的文件夹、解释器，或 PATH 中的名称（如 python3.11）
/env unpin 地址|路径：取消固定
/env refresh：重新查询 conda 和 WSL 后列出
/env wsl：重新扫描 WSL（Windows）
地址可以是列表中的一项（conda:base、venv:.venv）、不重复的名称，或路径。"
    )
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EnvCommandParams {
    #[serde(flatten)]
    scope: EnvScope,
    /// What follows `/env`.
    input: String,
    /// The other chats that have begun, open or closed. They keep their environments when the default changes.
    #[serde(default)]
    started_sessions: Vec<EnvSession>,
}

#[derive(Serialize, JsonSchema)]
pub struct EnvCommandResult {
    text: Message,
}

pub fn run(params: EnvCommandParams, cancel: &Cancel) -> Result<EnvCommandResult> {
    Ok(EnvCommandResult { text: answer(&params, cancel)? })
}

fn answer(EnvCommandParams { scope, input, started_sessions }: &EnvCommandParams, cancel: &Cancel) -> Result<Message> {
    let (input, session) = (input.trim(), &scope.session);
    let (verb, rest) = input.split_once(char::is_whitespace).map_or((input, ""), |(verb, rest)| (verb, rest.trim()));
    let list = |refresh| discover::list(scope, refresh, cancel);
    Ok(match (verb.to_lowercase().as_str(), rest) {
        ("", _) => show(&selection::status(session)),
        ("help", _) => help(),
        ("list" | "refresh", filter) => {
            let comparable = |text: &str| paths::with_slashes(text.as_ref()).to_lowercase();
            let filter = comparable(paths::unquote(filter));
            table(list(verb.eq_ignore_ascii_case("refresh")), |listed| {
                [&listed.address, &listed.environment.id].iter().any(|text| comparable(text).contains(&filter))
            })
        }
        ("wsl", "") if !cfg!(windows) => message!("WSL exists only on Windows.", "WSL 仅存在于 Windows。"),
        ("wsl", "") if !scope.config.wsl_enabled => {
            message!("WSL is switched off by the setting wslEnabled.", "WSL 已被设置 wslEnabled 关闭。")
        }
        ("wsl", "") => table(list(true), |listed| listed.is_of("wsl")),
        ("clear", "") => show(&selection::clear(session)?),
        ("default", "") => change_default(session, true, started_sessions)?,
        ("default", rest) if rest.eq_ignore_ascii_case("clear") => change_default(session, false, started_sessions)?,
        ("add" | "pin", path) => {
            let id = choose::pin(session, path)?;
            let pinned = table(list(false), |listed| listed.pin.is_some() && listed.environment.id == id);
            message!("Pinned:\n{pinned}", "已固定：\n{pinned}")
        }
        ("unpin", name) => {
            let path = choose::unpin(scope, name, cancel)?;
            message!("Unpinned {path}.", "已取消固定 {path}。", path = path.display())
        }
        _ => show(&choose::set(scope, &assignments(input)?, cancel)?),
    })
}

fn change_default(session: &EnvSession, save: bool, started: &[EnvSession]) -> Result<Message> {
    let result = selection::set_default(session, save, started)?;
    let text = show(&result.status);
    Ok(match result.kept_sessions {
        0 => text,
        1 => message!(
            "{text}\n1 other chat keeps what it had; /env clear there takes the default.",
            "{text}\n另有 1 个对话保持原样；在其中运行 /env clear 即可改用默认值。"
        ),
        count => message!(
            "{text}\n{count} other chats keep what they had; /env clear there takes the default.",
            "{text}\n另有 {count} 个对话保持原样；在其中运行 /env clear 即可改用默认值。"
        ),
    })
}

/// A value runs to its closing quote, or else to the next `word=`, so spaces and backslashes need no escaping.
fn assignments(input: &str) -> Result<Vec<(Slot, &str)>> {
    static KEY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|\s)([A-Za-z]+)\s*[=＝]").expect("a fixed pattern"));
    let usage = |why: Message| Failure::new(ErrorCode::Usage, Message::lines(&[why, help()]));
    let (mut rest, mut changes) = (input, Vec::new());
    while !rest.is_empty() {
        let key = KEY.captures(rest).filter(|key| key.get_match().start() == 0);
        let key = key.ok_or_else(|| usage(message!("\"{rest}\" is not understood.", "无法理解“{rest}”。")))?;
        let slot: Slot = key[1].parse()?;
        let value = &rest[key[0].len()..];
        let quoted = [('"', '"'), ('\'', '\''), ('“', '”')].into_iter().find_map(|(open, close)| {
            let inside = value.trim_start().strip_prefix(open)?;
            let unclosed =
                || message!("The quote in {value} is not closed.", "{value} 中的引号没有闭合。", value = value.trim());
            Some(inside.split_once(close).ok_or_else(|| usage(unclosed())))
        });
        let unquoted = || Ok(value.split_at(KEY.find(value).map_or(value.len(), |next| next.start())));
        let (value, after) = quoted.unwrap_or_else(unquoted)?;
        if changes.iter().any(|(earlier, _)| *earlier == slot) {
            return Err(usage(message!("The slot {key} is given twice.", "{key} 出现了两次。", key = slot.key())));
        }
        changes.push((slot, value));
        rest = after.trim_start();
    }
    Ok(changes)
}

fn show(status: &EnvStatus) -> Message {
    let line = |slot: Slot| {
        let state = match status.selection.get(&slot) {
            None => message!("not chosen", "未选择"),
            Some(chosen) => chosen.problem(slot).unwrap_or_else(|| {
                let invocation = chosen.environment.entry.invocation(slot).unwrap_or_default();
                format!("{} {}", chosen.environment.describe(slot), OneLine(&invocation)).into()
            }),
        };
        message!("{title}: {state}", "{title}：{state}", title = slot.title())
    };
    let mut lines = Slot::ALL.map(line).to_vec();
    if status.source == EnvSource::Ancestor {
        lines.push(message!("Inherited from the session that this one came from.", "继承自此会话的来源会话。"));
    }
    if status.is_default {
        lines.push(message!("This is the workspace's default.", "这是此工作区的默认值。"));
    } else if !status.workspace_default.is_empty() {
        let names = status.workspace_default.iter().map(|(slot, name)| format!("{}={}", slot.key(), OneLine(name)));
        let names = names.collect::<Vec<_>>().join(" ");
        lines.push(message!("The workspace's default is {names}.", "此工作区的默认值是 {names}。"));
    } else if status.selection.is_empty() {
        lines.push(message!(
            "/env list shows what can be chosen; /env help shows how.",
            "/env list 可列出可选的环境；/env help 可查看用法。"
        ));
    }
    if let Some(folder) = &status.default_folder {
        lines.push(message!(
            "The default comes from {folder}.",
            "默认值来自 {folder}。",
            folder = OneLine(&folder.to_string_lossy())
        ));
    }
    with_warnings(lines, &status.warnings)
}

fn table(listing: EnvListing, keep: impl Fn(&ListedEnvironment) -> bool) -> Message {
    let line = |ListedEnvironment { address, environment, .. }: &ListedEnvironment| {
        let interpreters: Vec<_> = Slot::ALL.into_iter().filter_map(|slot| environment.interpreter(slot)).collect();
        let holds =
            if interpreters.is_empty() { message!("tools only", "仅工具") } else { interpreters.join(", ").into() };
        Message::compose(|| format!("{}  ({holds})  {}", OneLine(address), OneLine(&environment.id)))
    };
    let mut lines: Vec<_> = listing.entries.iter().filter(|listed| keep(listed)).map(line).collect();
    if lines.is_empty() {
        lines.push(message!(
            "No environment was found. /env add PATH pins one.",
            "没有找到环境。可用 /env add 路径 固定一个。"
        ));
    }
    with_warnings(lines, &listing.warnings)
}

fn with_warnings(mut lines: Vec<Message>, warnings: &[Message]) -> Message {
    lines.extend(warnings.iter().map(Message::warning));
    Message::lines(&lines)
}
