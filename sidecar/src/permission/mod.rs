//! Claude Code's permission rules, such as `Bash(git push *)` or `Read(./.env)`: which calls one covers.
//!
//! They are used to refuse calls and to choose hooks, never to allow. So in doubt a rule covers more, not less.

pub mod limit;
pub mod lists;
mod path;

use crate::{
    call::{Action, Call, claude, mcp, tools},
    message,
    message::Message,
    pattern::{self, Regex},
    shell::{self, ShellSyntax},
};
use path::PathPattern;
use std::path::Path;

#[derive(Debug, Clone)]
pub struct Rule {
    /// dsh's usual tool for the rule's name.
    tool: String,
    limit: Limit,
}

/// What is between the brackets.
#[derive(Debug, Clone)]
enum Limit {
    None,
    Command(Regex),
    /// One with quotes or operators, which only the text of a whole script can fit.
    Script(Regex),
    /// With the exceptions that a list makes to it.
    Path(PathPattern, Vec<PathPattern>),
    Domain(Regex),
    /// A skill's or an agent's name.
    Name(Regex),
}

pub struct Folders<'a> {
    pub cwd: &'a Path,
    /// What a pattern with one leading slash starts from.
    pub root: &'a Path,
    pub home: Option<&'a Path>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    Yes,
    No,
    /// The call's script is too long or too deeply nested to be parsed in full.
    Unknown,
}

impl Rule {
    /// As a hook's `if`.
    pub fn parse(text: &str) -> Result<Self, Message> {
        Self::parse_as(text, false)
    }

    /// As an entry of a `deny` or `ask` list. Each exception is a path pattern, without its `!`.
    fn listed(text: &str, exceptions: &[String]) -> Result<Self, Message> {
        let mut rule = Self::parse_as(text, true)?;
        if let Limit::Path(pattern, parsed) = &mut rule.limit
            && pattern.is_relative()
        {
            parsed.extend(exceptions.iter().filter_map(|exception| PathPattern::parse(exception, true).ok()));
        }
        Ok(rule)
    }

    /// As the read denial for a line of an ignore file.
    fn of_ignore_line(line: &str, exceptions: &[String]) -> Result<Self, Message> {
        let exceptions = exceptions.iter().filter_map(|exception| PathPattern::of_ignore_line(exception).ok());
        let limit = Limit::Path(PathPattern::of_ignore_line(line)?, exceptions.collect());
        Ok(Self { tool: tools::READ.to_owned(), limit })
    }

    fn parse_as(text: &str, is_listed: bool) -> Result<Self, Message> {
        let text = text.trim();
        let (name, inside) = match text.split_once('(') {
            Some((name, rest)) => (name.trim(), rest.strip_suffix(')').map(str::trim)),
            None => (text, Some("")),
        };
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-*.".contains(c));
        let Some(inside) = inside.filter(|_| is_name) else {
            return Err(message!(
                "expected one tool's name, alone or with a pattern in brackets, as in Bash(git *)",
                "应当是一个工具名，后面可以跟括号中的模式，例如 Bash(git *)"
            ));
        };
        let tool = claude::tool_named(name).to_owned();
        let of_shell =
            if inside.contains(['|', ';', '&', '"', '\'', '$', '`']) { Limit::Script } else { Limit::Command };
        let limit = match tool.as_str() {
            _ if inside.is_empty() || inside == "*" => Limit::None,
            tools::BASH | tools::TERMINAL_SEND => of_shell(compile(&command_pattern(inside))?),
            tools::PWSH => of_shell(compile(&format!("(?i){}", command_pattern(inside)))?),
            tools::READ | tools::WRITE | tools::EDIT | tools::GLOB | tools::GREP => {
                Limit::Path(PathPattern::parse(inside, is_listed)?, Vec::new())
            }
            tools::WEB_FETCH => {
                let domain = inside.strip_prefix("domain:").unwrap_or(inside).trim();
                Limit::Domain(compile(&format!("(?i)^{}$", wildcards(domain)))?)
            }
            tools::SKILL | tools::SUBAGENT => Limit::Name(compile(&command_pattern(inside))?),
            _ => return Err(message!("{name} takes no pattern in brackets", "{name} 不接受括号中的模式")),
        };
        Ok(Self { tool, limit })
    }

    /// dsh's usual tool for the name in the rule, such as `read` for `Read(…)`.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// By the call's own arguments. What a shell command reads or writes is for [`Self::covers_path`].
    pub fn covers(&self, call: &Call, folders: &Folders) -> Coverage {
        let Call { tool, arguments, script, .. } = call;
        if !self.covers_tool(call) {
            return Coverage::No;
        }
        let is_covered = match (&self.limit, call.action) {
            (Limit::None, _) => true,
            (Limit::Command(whole) | Limit::Script(whole), Action::Shell { script: text, .. }) => {
                // A `*` must not reach from one command into the next.
                let is_tried_whole = script.commands.len() <= 1 || matches!(self.limit, Limit::Script(_));
                let is_covered = (is_tried_whole && whole.is_match(text.trim()))
                    || script.commands.iter().any(|one| self.covers_command(one));
                if !is_covered && script.is_cut_short {
                    return Coverage::Unknown;
                }
                is_covered
            }
            (Limit::Command(_) | Limit::Script(_), _) => false,
            (Limit::Path(..), _) => call.file.as_ref().is_some_and(|path| self.covers_path(path, folders)),
            (Limit::Domain(domain), _) => match arguments["url"].as_str().unwrap_or_default().parse::<http::Uri>() {
                Ok(url) => url.host().is_some_and(|host| domain.is_match(host.trim_end_matches('.'))),
                Err(_) => return Coverage::Unknown,
            },
            (Limit::Name(name), _) => {
                let input = claude::input_of(tool, arguments, folders.cwd);
                let called = input["skill"].as_str().or(input["subagent_type"].as_str());
                name.is_match(called.unwrap_or(claude::DEFAULT_AGENT_TYPE))
            }
        };
        if is_covered { Coverage::Yes } else { Coverage::No }
    }

    /// `Edit` stands for every tool that changes a file, `Read` for every tool that reads one, `Bash` for every shell,
    /// and `mcp__db` for every tool of that server.
    fn covers_tool(&self, call: &Call) -> bool {
        let usual = claude::tool_named(claude::name_of(call.tool, call.arguments));
        let aliases = tools::named(call.tool).map_or(&[][..], |tool| tool.aliases);
        match self.tool.as_str() {
            tools::EDIT => matches!(usual, tools::EDIT | tools::WRITE),
            tools::READ => matches!(usual, tools::READ | tools::GLOB | tools::GREP),
            tools::PWSH => matches!(call.action, Action::Shell { syntax: ShellSyntax::PowerShell, .. }),
            own if own.starts_with(tools::MCP_PREFIX) => mcp::is_named_by(call.tool, own),
            own if own.contains('*') => fast_glob::glob_match(own, call.tool),
            own => {
                own.eq_ignore_ascii_case(usual)
                    || own == call.tool
                    || aliases.iter().any(|alias| claude::tool_named(alias) == own)
            }
        }
    }

    /// For a rule about shell commands.
    pub fn covers_command(&self, command: &shell::Command) -> bool {
        match &self.limit {
            Limit::Command(pattern) | Limit::Script(pattern) => command.matches(|text| pattern.is_match(text)),
            _ => matches!(self.limit, Limit::None),
        }
    }

    /// For a rule about files: whether the absolute `path`, or a folder above it, fits. Links are not followed.
    pub fn covers_path(&self, path: &Path, folders: &Folders) -> bool {
        let Limit::Path(pattern, exceptions) = &self.limit else { return matches!(self.limit, Limit::None) };
        let is_excepted = |part: &Path| exceptions.iter().any(|one| one.fitting(path, folders).any(|own| own == part));
        pattern.fitting(path, folders).any(|part| !is_excepted(part))
    }
}

fn compile(pattern: &str) -> Result<Regex, Message> {
    pattern::regex(pattern).map_err(|bad| bad.problem)
}

fn wildcards(text: &str) -> String {
    text.split('*').map(regex::escape).collect::<Vec<_>>().join(".*")
}

/// `git *` and the older `git:*` cover `git` with any arguments or none, and not `gitk`.
fn command_pattern(text: &str) -> String {
    // A rule that was pasted from a web page may hold a no-break space, and a parsed command has single spaces.
    let text = &text.split_whitespace().collect::<Vec<_>>().join(" ");
    match text.strip_suffix(" *").or_else(|| text.strip_suffix(":*")) {
        Some(start) => format!(r"(?s)^{}(\s.*)?$", wildcards(start)),
        None => format!("(?s)^{}$", wildcards(text)),
    }
}
