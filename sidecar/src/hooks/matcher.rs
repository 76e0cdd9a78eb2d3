//! Which tools, or which other subjects of an event, a hook is for.

use super::{
    event::{HookEvent, Subject},
    occasion::HookToolCall,
};
use crate::{
    call::{claude, mcp, tools},
    message,
    message::Message,
    pattern::{self, JsRegex},
    permission,
};
use serde_json::Value;

#[derive(Debug, Clone)]
pub enum Matcher {
    Everything,
    Names(Vec<String>),
    Pattern {
        regex: JsRegex,
        /// It excludes names, as `^(?!Read$)` does.
        excludes: bool,
        /// The MCP tools that it spells out, with `*` for any text.
        mcp_tools: Vec<String>,
    },
}

impl Matcher {
    pub fn parse(text: &str) -> Result<Self, Message> {
        let text = text.trim();
        if text.is_empty() || text == "*" {
            return Ok(Self::Everything);
        }
        if text.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c)) {
            let names = text.split(['|', ',', ' ']).filter(|name| !name.is_empty());
            return Ok(Self::Names(names.map(str::to_owned).collect()));
        }
        // Rust's syntax comes first: JavaScript also accepts `\Abash\z` and `[[:alpha:]]`, but as other patterns.
        let parsed = pattern::regex(text).map(JsRegex::Linear).or_else(|_| pattern::javascript(text));
        let excludes = text.contains("(?!") || text.contains("(?<!");
        parsed.map(|regex| Self::Pattern { regex, excludes, mcp_tools: mcp_tools_in(text) }).map_err(|bad| {
            message!("the matcher cannot be used: {cause}", "匹配条件无法使用：{cause}", cause = bad.problem)
        })
    }

    pub fn matches(&self, subject: &str) -> bool {
        match self {
            Self::Everything => true,
            Self::Names(names) => names.iter().any(|name| name.eq_ignore_ascii_case(subject)),
            Self::Pattern { regex, .. } => regex.is_match(subject),
        }
    }

    /// The `tool_name` that the hook gets; `None` when the call does not match. It is Claude Code's name, unless the
    /// matcher takes the tool only as dsh spells it, or only as `Bash`: the hook then compares with that spelling.
    pub fn tool_name_for(&self, call: &HookToolCall) -> Option<String> {
        let claude_name = claude::name_of(&call.name, &call.input);
        if let Self::Pattern { regex, excludes: true, .. } = self {
            // An excluded tool must not match by way of another spelling.
            return regex.is_match(claude_name).then(|| claude_name.to_owned());
        }
        let is_shell = tools::named(&call.name).is_some_and(|tool| tool.effect == tools::Effect::RunsScript);
        let shell_names: &[&str] = if is_shell { &["Bash", tools::BASH] } else { &[] };
        let names = [&[claude_name, call.name.as_str()], shell_names].concat();
        let spelt = names.iter().copied().find(|spelling| match self {
            Self::Names(listed) => listed.iter().any(|name| name == spelling),
            _ => self.matches(spelling),
        });
        let fits_otherwise =
            || self.matches(claude_name) || tools::spellings(&call.name).iter().any(|name| self.matches(name));
        spelt
            .or_else(|| fits_otherwise().then_some(claude_name))
            .or_else(|| self.respelt_mcp_tool(&call.name))
            .map(str::to_owned)
    }

    /// dsh writes some servers and tools otherwise than Claude Code does. A listed name is given as it is listed.
    fn respelt_mcp_tool<'a>(&'a self, tool: &'a str) -> Option<&'a str> {
        match self {
            Self::Everything => None,
            // Unlike a permission rule, a matcher that names only a server takes none of its tools.
            Self::Names(names) => names
                .iter()
                .map(String::as_str)
                .find(|name| name.matches("__").count() > 1 && mcp::is_named_by(tool, name)),
            Self::Pattern { mcp_tools, .. } => {
                mcp_tools.iter().any(|glob| mcp::is_named_by(tool, glob)).then_some(tool)
            }
        }
    }

    /// Those of dsh's own tools that match, the commonest first.
    pub fn tools(&self) -> impl Iterator<Item = &'static str> {
        tools::TOOLS.iter().map(|tool| tool.name).filter(move |tool| {
            let call = HookToolCall { id: String::new(), name: (*tool).to_owned(), input: Value::Null };
            self.tool_name_for(&call).is_some()
        })
    }

    /// Why a hook with this matcher, written as `text`, would never run.
    pub fn never_matches(&self, text: &str, event: HookEvent) -> Option<Message> {
        match event.subject() {
            Subject::OneOf(subjects) if !subjects.iter().any(|subject| self.matches(subject)) => Some(message!(
                "the matcher never matches: dsh has only {subjects}",
                "匹配条件永远不会匹配：dsh 只有 {subjects}",
                subjects = subjects.join(", ")
            )),
            // MCP tools come and go, so a matcher for them cannot be checked.
            Subject::Tool if !text.contains("__") && !text.contains("mcp") && self.tools().next().is_none() => {
                Some(if text.contains('(') && permission::Rule::parse(text).is_ok() {
                    message!(
                        "the matcher fits no tool: it sees only a tool's name, so {text} belongs in \"if\"",
                        "匹配条件不符合任何工具：它只比较工具名，{text} 应当写在 \"if\" 中"
                    )
                } else {
                    message!("the matcher fits no tool that comes with dsh", "匹配条件不符合 dsh 自带的任何工具")
                })
            }
            _ => None,
        }
    }
}

/// `mcp__my_db__(get|put).*|Bash` gives `mcp__my_db__get*` and `mcp__my_db__put*`. A choice that is more than names,
/// `.*` and groups of names is left to the regular expression alone.
fn mcp_tools_in(pattern: &str) -> Vec<String> {
    const MAX_GLOBS: usize = 100;
    if !pattern.contains(tools::MCP_PREFIX) {
        return Vec::new();
    }
    let mut unfinished = vec![pattern.replace("(?:", "(").replace(".*", "*").replace(".+", "*").replace("\\.", ".")];
    let mut globs = Vec::new();
    for _ in 0..MAX_GLOBS {
        let Some(text) = unfinished.pop() else { break };
        match text.split_once(')').and_then(|(start, after)| Some((start.rsplit_once('(')?, after))) {
            // A repeated or optional group is no list of names.
            Some((_, after)) if after.starts_with(['?', '+', '{']) => {}
            Some(((before, group), after)) => {
                unfinished.extend(group.split('|').map(|name| format!("{before}{name}{after}")))
            }
            None => globs.extend(text.split('|').map(|choice| {
                let choice = choice.trim_start_matches('^');
                choice.strip_suffix('$').map_or_else(|| format!("{}*", choice.trim_end_matches('*')), str::to_owned)
            })),
        }
    }
    globs.retain(|glob| glob.chars().all(|c| c.is_ascii_alphanumeric() || "_-.*".contains(c)));
    globs
}
