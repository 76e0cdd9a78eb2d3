//! Reading one hook's keys, and saying what is wrong with them.

use super::{
    event::Subject,
    file::Format,
    handler::{self, Handler},
    hook::{Hook, HookKeys, HookOnFailure},
    join,
    matcher::Matcher,
    shell::{self, Shell},
};
use crate::{
    files::{json::Object, text},
    message,
    message::Message,
    permission,
};
use serde_json::{Value, json};

const MAX_TIMEOUT: f64 = 86_400.0;
const GROUP_KEYS: [&str; 2] = ["matcher", "hooks"];
const HOOK_KEYS: [&str; 8] = ["type", "timeout", "enabled", "if", "onFailure", "statusMessage", "async", "asyncRewake"];
const COMMAND_KEYS: [&str; 3] = ["command", "args", "shell"];
/// These only describe a hook.
const GEMINI_KEYS: [&str; 2] = ["name", "description"];
/// Without these a hook would run something else, or at other times, than its author meant.
const DECISIVE_KEYS: [&str; 6] = ["if", "args", "disabled", "enabled", "matcher", "command"];

/// Collects what is wrong while a hook's keys are read.
struct Reader<'a> {
    fields: &'a Object,
    problems: Vec<Message>,
    warnings: Vec<Message>,
}

impl Hook {
    pub(super) fn read(event_key: &str, group: &Object, fields: &Object, format: Format) -> Self {
        let mut reader = Reader { fields, problems: Vec::new(), warnings: Vec::new() };
        let mut hook =
            Self { event_key: event_key.to_owned(), event: format.event_named(event_key), ..Self::default() };
        hook.parsed.format = format;
        let of_group = group.iter().filter(|(key, _)| !GROUP_KEYS.contains(&key.as_str()));
        hook.keys = HookKeys {
            own: fields.clone(),
            group: of_group.map(|(key, value)| (key.clone(), value.clone())).collect(),
        };
        if hook.event.is_none() {
            hook.parsed.is_unsupported = true;
            reader.problems.push(message!("the event {event_key} is not supported", "不支持事件 {event_key}"));
        }
        match reader.word("type").filter(|kind| kind != "command") {
            Some(kind) => reader.read_handler(&mut hook, &kind),
            None => reader.read_command(&mut hook),
        }
        reader.read_matcher(&mut hook, group.get("matcher").unwrap_or(&Value::Null));
        reader.read_condition(&mut hook);
        reader.read_options(&mut hook);
        // The keys of an unknown type would all be reported as unknown.
        if hook.command.is_some() || hook.parsed.handler.is_some() {
            reader.check_other_keys(&hook);
        }

        let identity: Vec<_> = fields.iter().filter(|(key, _)| *key != "enabled").collect();
        hook.id = text::digest(json!([event_key, hook.matcher, identity]).to_string());
        hook.parsed.unset_variable.take_if(|_| reader.problems.len() > 1);
        if !reader.problems.is_empty() {
            hook.problem = Some(join(&reader.problems));
        }
        hook.warnings = reader.warnings;
        hook
    }
}

impl<'a> Reader<'a> {
    fn field(&self, key: &str) -> Option<&'a Value> {
        self.fields.get(key).filter(|value| !value.is_null())
    }

    fn flag(&mut self, key: &str) -> Option<bool> {
        let value = flag(self.field(key)?);
        if value.is_none() {
            self.problems.push(not_a_flag(key));
        }
        value
    }

    fn word(&self, key: &str) -> Option<String> {
        let value = self.field(key)?;
        Some(value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_ascii_lowercase()))
    }

    fn read_handler(&mut self, hook: &mut Hook, kind: &str) {
        hook.title = kind.to_owned();
        if !handler::TYPES.contains(&kind) {
            hook.parsed.is_unsupported = true;
            return self.problems.push(message!("the type \"{kind}\" is not supported", "不支持类型 \"{kind}\""));
        }
        let handler = match Handler::read(kind, self.fields) {
            Ok(handler) => handler,
            Err(problem) => return self.problems.push(problem),
        };
        if let Some(event) = hook.event.filter(|event| !handler.runs_at(*event)) {
            hook.parsed.is_unsupported = true;
            self.problems
                .push(message!("the type \"{kind}\" is not supported at {event}", "{event} 不支持类型 \"{kind}\""));
        }
        hook.title = handler.title();
        hook.parsed.handler = Some(handler);
    }

    fn read_command(&mut self, hook: &mut Hook) {
        let command = self.field("command").and_then(Value::as_str).unwrap_or_default();
        let command = text::normalise(command.trim().to_owned());
        if command.is_empty() {
            self.problems.push(message!("it has no \"command\"", "缺少 \"command\""));
        }
        if let Some(args) = self.field("args") {
            hook.args = serde_json::from_value(args.clone()).ok();
            if hook.args.is_none() {
                self.problems.push(message!("\"args\" must be a list of texts", "\"args\" 必须是文本的列表"));
            }
        }
        let given = hook.parsed.format.folder_variables();
        let unset = match &hook.args {
            Some(args) => args.iter().chain([&command]).find_map(|word| shell::unset_placeholder(word, given)),
            None => shell::unset_folder_variable(&command, given),
        };
        if let Some(name) = unset {
            self.problems.push(message!("the variable {name} is not set", "变量 {name} 未设置"));
            hook.parsed.unset_variable = Some(name.to_owned());
        }
        hook.title = [&command].into_iter().chain(hook.args.iter().flatten()).cloned().collect::<Vec<_>>().join(" ");
        hook.command = Some(command);
    }

    fn read_matcher(&mut self, hook: &mut Hook, value: &Value) {
        let parsed = match value {
            Value::Null => Ok(Matcher::Everything),
            Value::String(text) => {
                hook.matcher = text.trim().to_owned();
                Matcher::parse(text)
            }
            other => {
                hook.matcher = other.to_string();
                Err(message!(
                    "the matcher must be a text, such as \"edit|write\"",
                    "匹配条件必须是文本，例如 \"edit|write\""
                ))
            }
        };
        match (hook.event, parsed) {
            (Some(event), parsed)
                if event.subject() == Subject::Nothing && !matches!(parsed, Ok(Matcher::Everything)) =>
            {
                self.warnings.push(message!(
                    "{event} has nothing to match, so the matcher is not applied",
                    "{event} 没有可匹配的内容，因此不应用匹配条件"
                ));
                hook.parsed.matcher = Some(Matcher::Everything);
            }
            (_, Err(problem)) => self.problems.push(problem),
            (event, Ok(matcher)) => {
                let event = event.filter(|_| !hook.parsed.format.has_tool_for(&matcher));
                self.warnings.extend(event.and_then(|event| matcher.never_matches(&hook.matcher, event)));
                hook.parsed.matcher = Some(matcher);
            }
        }
    }

    fn read_condition(&mut self, hook: &mut Hook) {
        let Some(value) = self.field("if") else { return };
        hook.condition = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
        if hook.condition.is_empty() {
            return;
        }
        match permission::Rule::parse(&hook.condition) {
            Ok(rule) => hook.parsed.condition = Some(rule),
            Err(cause) => self.problems.push(message!("\"if\" cannot be read: {cause}", "无法读取 \"if\"：{cause}")),
        }
        if let Some(event) = hook.event.filter(|event| event.subject() != Subject::Tool) {
            self.problems.push(message!(
                "\"if\" tests a tool call, and {event} has none",
                "\"if\" 用于判断工具调用，而 {event} 没有工具调用"
            ));
        }
    }

    fn read_options(&mut self, hook: &mut Hook) {
        let in_seconds = |timeout: &Value| match timeout.as_f64() {
            Some(milliseconds) if hook.parsed.format == Format::Gemini => seconds(&json!(milliseconds / 1000.0)),
            _ => seconds(timeout),
        };
        match self.field("timeout").map(in_seconds) {
            Some(Ok(timeout)) => hook.timeout = Some(timeout),
            Some(Err(problem)) => {
                let default = hook.seconds();
                self.warnings.push(message!("{problem}; {default} is used", "{problem}；改用 {default}"));
            }
            None => {}
        }
        hook.enabled = self.flag("enabled").unwrap_or(true);
        hook.parsed.is_meant_to_be_off = self.field("disabled").and_then(flag) == Some(true);
        hook.parsed.status_message = self.field("statusMessage").and_then(Value::as_str).map(str::to_owned);
        match self.word("onFailure").as_deref() {
            Some("allow") => hook.on_failure = HookOnFailure::Allow,
            None | Some("ask") => {}
            Some(_) => self.warnings.push(message!(
                "\"onFailure\" must be \"allow\" or \"ask\"; \"ask\" is used",
                "\"onFailure\" 必须是 \"allow\" 或 \"ask\"；改用 \"ask\""
            )),
        }
        hook.parsed.wakes_model = self.flag("asyncRewake").unwrap_or(false);
        hook.is_async = self.flag("async").unwrap_or(false) || hook.parsed.wakes_model;
        match self.word("shell").as_deref() {
            None | Some("bash") => {}
            Some("powershell") => hook.parsed.shell = Shell::PowerShell,
            Some(_) => self.problems.push(message!(
                "\"shell\" must be \"bash\" or \"powershell\"",
                "\"shell\" 必须是 \"bash\" 或 \"powershell\""
            )),
        }
    }

    fn check_other_keys(&mut self, hook: &Hook) {
        let of_type = hook.parsed.handler.as_ref().map_or(&COMMAND_KEYS[..], Handler::keys);
        let of_format = if hook.parsed.format == Format::Gemini { &GEMINI_KEYS[..] } else { &[] };
        let known = [&HOOK_KEYS[..], of_type, of_format].concat();
        for key in hook.keys.group.keys().chain(self.fields.keys().filter(|key| !known.contains(&key.as_str()))) {
            if DECISIVE_KEYS.contains(&key.trim().to_ascii_lowercase().as_str()) {
                self.problems.push(message!(
                    "\"{key}\" is not supported in this place or spelling",
                    "不支持这个位置或这种拼写的 \"{key}\""
                ));
            } else {
                self.warnings.push(not_applied(key));
            }
        }
    }
}

pub(super) fn not_applied(key: &str) -> Message {
    message!("\"{key}\" is not supported; it is kept and not applied", "不支持 \"{key}\"；它会被保留，但不生效")
}

pub(super) fn not_a_flag(key: &str) -> Message {
    message!("\"{key}\" must be true or false", "\"{key}\" 必须是 true 或 false")
}

pub(super) fn flag(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.trim().to_ascii_lowercase().parse().ok())
}

pub(super) fn seconds(value: &Value) -> Result<f64, Message> {
    let seconds = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    seconds.filter(|&seconds| seconds > 0.0 && seconds <= MAX_TIMEOUT).ok_or_else(|| {
        message!(
            "the timeout must be a number of seconds above 0 and at most {MAX_TIMEOUT}",
            "超时必须是大于 0 且不超过 {MAX_TIMEOUT} 的秒数"
        )
    })
}
