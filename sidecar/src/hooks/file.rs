//! One file of hooks: every hook in it, and the parts that cannot be read.

use super::{dialect, event::HookEvent, hook::Hook, keys, shell};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::json::Object,
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use std::{collections::HashMap, fmt::Write, path::Path};

pub const MAX_HOOKS: usize = 1000;
pub const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Format {
    /// dsh's own, which holds nothing but hooks.
    #[default]
    HooksJson,
    /// Claude Code's settings, of which only the hooks concern us.
    ClaudeSettings,
    ClaudePlugin,
    /// The header of a skill that is not a plugin's.
    ClaudeSkill,
    Codex,
    Gemini,
}

impl Format {
    /// How long a hook without a `timeout` may take.
    pub fn default_seconds(self, event: Option<HookEvent>) -> f64 {
        match (self, event) {
            (Self::HooksJson | Self::Gemini, _) => 60.0,
            (Self::Codex, _) => 600.0,
            (_, Some(HookEvent::UserPromptSubmit)) => 30.0,
            (_, Some(HookEvent::SessionEnd)) => 1.5,
            _ => 600.0,
        }
    }

    /// The variables that name a folder for its hooks, besides those that every hook gets.
    pub fn folder_variables(self) -> &'static [&'static str] {
        match self {
            Self::ClaudePlugin => &[shell::PLUGIN_ROOT, shell::PLUGIN_DATA],
            Self::ClaudeSkill => &[shell::PLUGIN_ROOT],
            Self::Gemini => &[dialect::GEMINI_PROJECT_DIR],
            Self::HooksJson | Self::ClaudeSettings | Self::Codex => &[],
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HookFile {
    pub path: String,
    /// The program that runs the commands.
    pub shell: String,
    pub all_disabled: bool,
    pub hooks: Vec<Hook>,
    /// Parts of the file that should hold hooks and cannot be read as such.
    pub problems: Vec<Message>,
    /// Keys that are kept and not applied.
    pub warnings: Vec<Message>,
    /// Those of the problems that may hide a PreToolUse hook.
    #[serde(skip)]
    pub(super) guard_problems: Vec<Message>,
    /// It has the key `disableAllHooks`, so that a `false` can overrule another file's `true`.
    #[serde(skip)]
    pub(super) has_switch: bool,
}

/// For a text that cannot be read as hooks. It errs towards yes.
pub fn may_hold_guard(text: &str) -> bool {
    text.to_ascii_lowercase().contains(&HookEvent::PreToolUse.to_string().to_ascii_lowercase())
}

impl HookFile {
    pub(super) fn read(path: &Path, content: &Object, format: Format) -> Result<Self> {
        let shell = shell::program().display().to_string();
        let mut file = Self { path: path.display().to_string(), shell, ..Self::default() };

        for (key, value) in content.iter().filter(|(_, value)| !value.is_null()) {
            let may_guard = || may_hold_guard(key) || may_hold_guard(&value.to_string());
            match (key.as_str(), value) {
                ("hooks", Value::Object(events)) => {
                    events.iter().try_for_each(|(event_key, groups)| file.add_event(event_key, groups, format))?;
                }
                ("hooks", _) => file.add_problem(
                    message!(
                        "\"hooks\" must be an object with one key for each event",
                        "\"hooks\" 必须是对象，每个事件一个键"
                    ),
                    may_guard(),
                ),
                ("disableAllHooks", _) => match keys::flag(value) {
                    Some(all_disabled) => (file.all_disabled, file.has_switch) = (all_disabled, true),
                    None => file.problems.push(keys::not_a_flag(key)),
                },
                // Version 0.1 wrote `dialect` into the files that it created.
                ("$schema" | "description" | "dialect", _) => {}
                _ if HookEvent::named(key).is_some() || key.trim().eq_ignore_ascii_case("hooks") => file.add_problem(
                    message!(
                        "\"{key}\" is not read: events belong inside \"hooks\"",
                        "不会读取 \"{key}\"：事件应当写在 \"hooks\" 之内"
                    ),
                    may_guard(),
                ),
                _ if format == Format::HooksJson => file.warnings.push(keys::not_applied(key)),
                _ => {}
            }
        }

        if format == Format::Gemini {
            file.apply_geminis_switches(content);
        }

        let mut copies = HashMap::new();
        for hook in &mut file.hooks {
            let copy = copies.entry(hook.id.clone()).and_modify(|count| *count += 1).or_insert(0);
            let _ = write!(hook.id, "-{copy}");
        }
        Ok(file)
    }

    fn apply_geminis_switches(&mut self, content: &Object) {
        let setting = |key: &str| ["hooksConfig", "hooks"].iter().find_map(|place| content.get(*place)?.get(key));
        self.all_disabled = setting("enabled").and_then(keys::flag) == Some(false);
        let disabled = setting("disabled").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        for hook in &mut self.hooks {
            let name = hook.keys.own.get("name").or(hook.keys.own.get("command"));
            hook.enabled &= !name.is_some_and(|name| disabled.contains(name));
        }
    }

    fn add_problem(&mut self, problem: Message, may_hide_guard: bool) {
        if may_hide_guard {
            self.guard_problems.push(problem.clone());
        }
        self.problems.push(problem);
    }

    fn add_event(&mut self, event_key: &str, groups: &Value, format: Format) -> Result<()> {
        if format == Format::Gemini && dialect::GEMINI_SETTINGS.contains(&event_key) {
            return Ok(());
        }
        let is_for_guards = format.event_named(event_key) == Some(HookEvent::PreToolUse);
        if !groups.is_array() && !groups.is_null() {
            let problem =
                message!("\"{event_key}\" must be a list in square brackets", "\"{event_key}\" 必须是方括号括起的列表");
            self.add_problem(problem, is_for_guards);
        }
        for (group_index, group) in groups.as_array().into_iter().flatten().enumerate() {
            let (Some(group), Some(hooks)) = (group.as_object(), group["hooks"].as_array()) else {
                let number = group_index + 1;
                let problem = message!(
                    "entry {number} of \"{event_key}\" needs a list named \"hooks\"",
                    "\"{event_key}\" 的第 {number} 项需要一个名为 \"hooks\" 的列表"
                );
                self.add_problem(problem, is_for_guards);
                continue;
            };
            if self.hooks.len() + hooks.len() > MAX_HOOKS {
                return Err(self.too_many());
            }
            for (index, fields) in hooks.iter().enumerate() {
                let Some(fields) = fields.as_object() else {
                    let problem = message!(
                        "a hook of \"{event_key}\" is not an object with a \"command\"",
                        "\"{event_key}\" 中有一个钩子不是带有 \"command\" 的对象"
                    );
                    self.add_problem(problem, is_for_guards);
                    continue;
                };
                let mut hook = Hook::read(event_key, group, fields, format);
                hook.parsed.place = (group_index, index);
                self.hooks.push(hook);
            }
        }
        Ok(())
    }

    pub(super) fn too_many(&self) -> Failure {
        let path = &self.path;
        Failure::new(
            ErrorCode::TooLarge,
            message!("{path}: over the limit of {MAX_HOOKS} hooks", "{path}：超过了 {MAX_HOOKS} 个钩子的上限"),
        )
    }
}
