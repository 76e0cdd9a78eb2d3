//! Which tools, or which other subjects of an event, a hook is for.

use super::{
    event::{HookDialect, HookEvent, Subject},
    occasion::HookToolCall,
};
use crate::{
    dsh::{claude, tools},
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
    Pattern(pattern::Regex),
    /// With whether it excludes names, as `^(?!Read$)` does.
    JavaScript(JsRegex, bool),
}

impl Matcher {
    pub fn parse(text: &str, dialect: HookDialect) -> Result<Self, Message> {
        let text = text.trim();
        if text.is_empty() || text == "*" {
            return Ok(Self::Everything);
        }
        if text.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c)) {
            let names = text.split(['|', ',', ' ']).filter(|name| !name.is_empty());
            return Ok(Self::Names(names.map(str::to_owned).collect()));
        }
        let parsed = match dialect {
            HookDialect::Dsh => pattern::regex(text).map(Self::Pattern),
            HookDialect::Claude => pattern::javascript(text)
                .map(|pattern| Self::JavaScript(pattern, text.contains("(?!") || text.contains("(?<!"))),
        };
        parsed.map_err(|bad| {
            message!("the matcher cannot be used: {cause}", "匹配条件无法使用：{cause}", cause = bad.problem)
        })
    }

    pub fn matches(&self, subject: &str) -> bool {
        match self {
            Self::Everything => true,
            Self::Names(names) => names.iter().any(|name| name.eq_ignore_ascii_case(subject)),
            Self::Pattern(pattern) => pattern.is_match(subject),
            Self::JavaScript(pattern, _) => pattern.is_match(subject),
        }
    }

    /// The call's tool as this matcher spells it; `None` when it does not match.
    pub fn spelling_of(&self, call: &HookToolCall, dialect: HookDialect) -> Option<String> {
        let spelling = match (self, dialect) {
            // An excluded tool must not match by way of another spelling.
            (Self::JavaScript(_, true), _) => {
                Some(claude::name_of(&call.name, &call.input).to_owned()).filter(|name| self.matches(name))
            }
            (_, HookDialect::Claude) => {
                let name = claude::name_of(&call.name, &call.input).to_owned();
                [name].into_iter().chain(tools::spellings(&call.name)).find(|name| self.matches(name))
            }
            (_, HookDialect::Dsh) => tools::spellings(&call.name).into_iter().find(|name| self.matches(name)),
        }?;
        match self {
            Self::Names(names) => names.iter().find(|name| name.eq_ignore_ascii_case(&spelling)).cloned(),
            _ => Some(spelling),
        }
    }

    /// Those of dsh's own tools that match, the commonest first.
    pub fn tools(&self, dialect: HookDialect) -> impl Iterator<Item = &'static str> {
        tools::TOOLS.iter().map(|tool| tool.name).filter(move |tool| {
            let call = HookToolCall { id: String::new(), name: (*tool).to_owned(), input: Value::Null };
            self.spelling_of(&call, dialect).is_some()
        })
    }

    /// Why a hook with this matcher, written as `text`, would never run.
    pub fn never_matches(&self, text: &str, event: HookEvent, dialect: HookDialect) -> Option<Message> {
        match event.subject() {
            Subject::OneOf(subjects) if !subjects.iter().any(|subject| self.matches(subject)) => Some(message!(
                "the matcher never matches: dsh has only {subjects}",
                "匹配条件永远不会匹配：dsh 只有 {subjects}",
                subjects = subjects.join(", ")
            )),
            // MCP tools come and go, so a matcher for them cannot be checked.
            Subject::Tool if !text.contains("__") && !text.contains("mcp") && self.tools(dialect).next().is_none() => {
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
