//! Each key of a settings file, as an item of the project's list.

use super::{plan_mode, prompt};
use crate::{
    agents, message,
    message::Message,
    pattern::glob::Glob,
    project::{
        Item, Kind, Loads, Obstacle, Project, Scope, SetupFile, Tool,
        settings::{self, Setting, SettingsKeys},
        unsupported,
    },
    tokens,
};
use serde_json::Value;

const PERMISSIONS: &str = "permissions";
/// Hooks and permissions have items of their own.
const LISTED_ELSEWHERE: [&str; 6] =
    ["$schema", "hooks", "disableAllHooks", PERMISSIONS, "permissions.deny", "permissions.ask"];
/// Each keeps the agent from doing something, unless it is false or empty.
const RESTRICTIONS: [&str; 8] = [
    "sandbox",
    "permissions.disableBypassPermissionsMode",
    "allowedMcpServers",
    "deniedMcpServers",
    "allowedHttpHookUrls",
    "httpHookAllowedEnvVars",
    "disableSkillShellExecution",
    "skillOverrides",
];

pub fn survey(project: &Project) -> Vec<Item> {
    let mut items = Vec::new();
    for file in project.files(Kind::Settings) {
        if prompt::is_style(file.place) {
            items.push(prompt::style_item(project, &file));
            continue;
        }
        match (project.read_settings(&file), file.place.loads) {
            (Ok(keys), Loads::Never) => items.extend(other_tools_keys(project, &file, &keys)),
            (Err(_), Loads::Never) => items.push(Item::of(&file)),
            (Ok(keys), _) => items.extend(claudes_keys(project, &file, &keys)),
            // The line of its hooks already says what is wrong with the file.
            (Err(_), _) => {}
        }
    }
    items.extend(project.enabled_plugins().iter().map(|plugin| plugin.item.clone()));
    items
}

fn other_tools_keys(project: &Project, file: &SetupFile, keys: &SettingsKeys) -> Vec<Item> {
    let item = |key: &String| {
        let kind = match key.as_str() {
            "hooks" | "plugin" => Kind::Hooks,
            "mcp" | "mcpServers" => Kind::Mcp,
            "permission" | PERMISSIONS => Kind::Permissions,
            "agent" => Kind::Agent,
            _ => Kind::Settings,
        };
        let (obstacle, is_restriction) = (Some(unsupported(kind, file.place.tool)), kind == Kind::Permissions);
        Item { kind, obstacle, is_restriction, ..Item::part_of(project, file, key) }
    };
    let is_read_as_hooks = |key: &str| file.place.tool == Tool::Gemini && matches!(key, "hooks" | "hooksConfig");
    keys.object.keys().filter(|key| *key != "$schema" && !is_read_as_hooks(key)).map(item).collect()
}

fn claudes_keys(project: &Project, file: &SetupFile, keys: &SettingsKeys) -> Vec<Item> {
    let inner = keys.get(PERMISSIONS).and_then(Value::as_object).into_iter().flatten();
    let inner = inner.map(|(key, value)| (format!("{PERMISSIONS}.{key}"), value));
    let all = keys.object.iter().map(|(key, value)| (key.clone(), value)).chain(inner);
    let says_something = |value: &Value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty());
    let listed = all.filter(|(key, value)| !LISTED_ELSEWHERE.contains(&key.as_str()) && says_something(value));
    listed.filter_map(|(key, value)| judge(project, Setting { file, key: &key, value })).collect()
}

/// `None` for `enabledPlugins`, where each plugin has a line of its own.
fn judge(project: &Project, setting: Setting) -> Option<Item> {
    let Setting { file, key, value } = setting;
    let mut item = setting.item(project);
    let is_list = value.as_array().is_some_and(|list| list.iter().all(Value::is_string));
    let must_be = |kind: Message| Obstacle::Broken(message!("it must be {kind}", "它必须是{kind}"));
    let obstacle = match key {
        settings::ENV => return Some(project.read_env(setting).0),
        settings::ENABLED_PLUGINS | settings::ATTRIBUTION if !value.is_object() => {
            Some(must_be(message!("an object in braces", "花括号中的对象")))
        }
        settings::DISABLED_SERVERS | settings::EXCLUDES if !is_list => {
            Some(must_be(message!("a list of texts", "文本列表")))
        }
        settings::LANGUAGE | settings::OUTPUT_STYLE | settings::AGENT | settings::DEFAULT_MODE
            if !value.is_string() =>
        {
            Some(must_be(message!("a text in quotes", "带引号的文本")))
        }
        settings::ENABLED_PLUGINS if file.origin.scope == Scope::Project || file.obstacle.is_none() => return None,
        settings::ENABLED_PLUGINS | settings::DISABLED_SERVERS | settings::ATTRIBUTION => None,
        settings::EXCLUDES => setting.texts().find_map(|text| Glob::exact(text).err()).map(|bad| {
            let (pattern, problem) = (bad.pattern, bad.problem);
            Obstacle::Broken(message!("`{pattern}` is not understood: {problem}", "无法理解 `{pattern}`：{problem}"))
        }),
        settings::LANGUAGE | settings::OUTPUT_STYLE | settings::AGENT | settings::DEFAULT_MODE => {
            judge_choice(project, setting, &mut item)
        }
        "includeCoAuthoredBy" if *value == false => {
            item.note = Some(message!("dsh adds no attribution of its own", "dsh 自己不会添加署名"));
            None
        }
        _ => {
            item.is_restriction = RESTRICTIONS.contains(&key) && *value != false && value["enabled"] != false;
            Some(Obstacle::Unsupported(why_not_applied(key)))
        }
    };
    obstacle.into_iter().for_each(|obstacle| item.refuse(obstacle));
    Some(item)
}

/// For a key whose value is one text, of which only the strongest file's counts.
fn judge_choice(project: &Project, Setting { file, key, value }: Setting, item: &mut Item) -> Option<Obstacle> {
    let text = value.as_str().unwrap_or_default().trim();
    let winner = project.settings(key).find(|setting| setting.value.is_string());
    if let Some(winner) = winner.filter(|winner| item.obstacle.is_none() && winner.file.path != file.path) {
        return Some(Obstacle::Duplicate(winner.file.path.clone()));
    }
    match key {
        settings::LANGUAGE => item.tokens = tokens::estimate(&prompt::language(text)),
        settings::OUTPUT_STYLE => {
            match prompt::style(project, text, |style| style.obstacle.is_none() || item.obstacle.is_some()) {
                Some(style) => item.tokens = tokens::estimate(&style),
                None => {
                    let reason = message!("there is no output style called {text}", "没有名为 {text} 的输出风格");
                    return Some(Obstacle::Unsupported(reason));
                }
            }
        }
        settings::DEFAULT_MODE if text == plan_mode::PLAN => {
            item.note = Some(message!("a new chat starts in plan mode", "新对话以计划模式开始"));
        }
        settings::DEFAULT_MODE if matches!(text, "default" | "manual") => {}
        settings::DEFAULT_MODE => {
            item.is_restriction = text == "dontAsk";
            return Some(Obstacle::Unsupported(why_not_applied(key)));
        }
        _ if text.is_empty() => {}
        _ if agents::exists(project, text, item.obstacle.is_some()) => {
            item.note = Some(message!("a chat runs as the agent {text}", "对话以代理 {text} 的身份运行"));
        }
        _ => {
            item.is_restriction = true;
            let reason = message!("no agent called {text} is in use", "没有已启用且名为 {text} 的代理");
            return Some(Obstacle::Unsupported(reason));
        }
    }
    None
}

fn why_not_applied(key: &str) -> Message {
    match key {
        "permissions.allow" => message!(
            "it is never applied: a file cannot widen what dsh's permission mode allows",
            "从不应用：文件不能放宽 dsh 的权限模式所允许的范围"
        ),
        _ if key == "sandbox" || key.starts_with("permissions.") => message!(
            "dsh's own sandbox and permission mode decide this; choose them with /permission",
            "这由 dsh 自己的沙箱和权限模式决定；请用 /permission 选择"
        ),
        "enableAllProjectMcpServers"
        | "enabledMcpjsonServers"
        | "allowedMcpServers"
        | "deniedMcpServers"
        | "allowedHttpHookUrls"
        | "httpHookAllowedEnvVars"
        | "disableSkillShellExecution" => message!(
            "your trust decides which programs run; review them with /project",
            "哪些程序可以运行由你的信任决定；请用 /project 查看"
        ),
        "skillOverrides" => message!("switch a skill off on the Project tab", "请在“项目”标签页中关闭技能"),
        "extraKnownMarketplaces" => message!(
            "dsh installs no plugin; it uses those that Claude Code has installed",
            "dsh 不会安装插件，只使用 Claude Code 已安装的插件"
        ),
        "model" | "availableModels" | "fallbackModel" | "effortLevel" | "alwaysThinkingEnabled" => {
            message!("the chat's model is chosen in dsh", "对话的模型在 dsh 中选择")
        }
        "includeCoAuthoredBy" => message!(
            "it asks for Claude's own line; write yours in `attribution`",
            "它要求添加 Claude 自己的署名；请把你的署名写入 `attribution`"
        ),
        _ => message!(
            "it is about Claude Code itself, or is not known; dsh has nothing for it to set",
            "它只与 Claude Code 本身有关，或是未知的键；dsh 中没有对应的设置"
        ),
    }
}
