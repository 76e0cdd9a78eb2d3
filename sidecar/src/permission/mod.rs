//! Claude Code's permission rules, such as `Bash(git push *)` or `Read(./.env)`: which calls one covers.
//!
//! They are used to refuse calls and to choose hooks, never to allow. So in doubt a rule covers more, not less.

pub mod lists;

use crate::{
    call::{Action, Call, claude, tools},
    files::{paths, spelling},
    message,
    message::Message,
    pattern::{
        self, Regex,
        glob::{self, Glob},
    },
    shell,
};
use serde_json::Value;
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
    Path(Base, Glob),
    Domain(Regex),
    /// A skill's or an agent's name.
    Name(Regex),
}

/// Where a path pattern starts: `//abs`, `~/in-home`, `/in-project`, or `relative`.
#[derive(Debug, Clone, Copy)]
enum Base {
    FileSystem,
    Home,
    Root,
    Current,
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
    pub fn parse(text: &str) -> Result<Self, Message> {
        let text = text.trim();
        let (name, inside) = match text.split_once('(') {
            Some((name, rest)) => (name.trim(), rest.strip_suffix(')').map(str::trim)),
            None => (text, Some("")),
        };
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-*".contains(c));
        let Some(inside) = inside.filter(|_| is_name) else {
            return Err(message!(
                "expected one tool's name, alone or with a pattern in brackets, as in Bash(git *)",
                "应当是一个工具名，后面可以跟括号中的模式，例如 Bash(git *)"
            ));
        };
        let tool = claude::tool_named(name).to_owned();
        let limit = match tool.as_str() {
            _ if inside.is_empty() || inside == "*" => Limit::None,
            tools::BASH | tools::TERMINAL_SEND => Limit::Command(compile(&command_pattern(inside))?),
            tools::PWSH => Limit::Command(compile(&format!("(?i){}", command_pattern(inside)))?),
            tools::READ | tools::WRITE | tools::EDIT | tools::GLOB | tools::GREP => path_limit(inside)?,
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
        if !self.covers_tool(tool, arguments) {
            return Coverage::No;
        }
        let is_covered = match (&self.limit, call.action) {
            (Limit::None, _) => true,
            (Limit::Command(whole), Action::Shell { script: text, .. }) => {
                let is_covered =
                    whole.is_match(text.trim()) || script.commands.iter().any(|one| self.covers_command(one));
                if !is_covered && script.is_cut_short {
                    return Coverage::Unknown;
                }
                is_covered
            }
            (Limit::Command(_), _) => false,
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

    /// `Edit` stands for every tool that changes a file, `Read` for every tool that reads one, and `mcp__db` for every
    /// tool of that server.
    fn covers_tool(&self, tool: &str, arguments: &Value) -> bool {
        let usual = claude::tool_named(claude::name_of(tool, arguments));
        match self.tool.as_str() {
            tools::EDIT => matches!(usual, tools::EDIT | tools::WRITE),
            tools::READ => matches!(usual, tools::READ | tools::GLOB | tools::GREP),
            own if own.ends_with('*') => tool.starts_with(own.trim_end_matches('*')),
            own if own.starts_with(tools::MCP_PREFIX) => {
                tool.strip_prefix(own).is_some_and(|rest| rest.is_empty() || rest.starts_with("__"))
            }
            own => own.eq_ignore_ascii_case(usual) || own == tool,
        }
    }

    /// For a rule about shell commands.
    pub fn covers_command(&self, command: &shell::Command) -> bool {
        match &self.limit {
            Limit::Command(pattern) => command.matches(|text| pattern.is_match(text)),
            _ => matches!(self.limit, Limit::None),
        }
    }

    /// For a rule about files: whether the absolute `path`, or a folder above it, fits. Links are not followed.
    pub fn covers_path(&self, path: &Path, folders: &Folders) -> bool {
        let Limit::Path(base, pattern) = &self.limit else { return matches!(self.limit, Limit::None) };
        let top = path.ancestors().last().unwrap_or(path);
        let starts = match base {
            Base::FileSystem => [Some(top), None],
            Base::Home => [folders.home, None],
            Base::Root => [Some(folders.root), None],
            Base::Current => [Some(folders.cwd), Some(folders.root)],
        };
        let whole = spelling::comparable(path);
        let below = |start| Path::new(&*whole).strip_prefix(&*spelling::comparable(start)).ok();
        let with_drive = if matches!(base, Base::FileSystem) { with_drive_as_folder(&whole) } else { None };
        let relative = starts.into_iter().flatten().filter_map(below).chain(with_drive.as_deref().map(Path::new));
        relative.flat_map(Path::ancestors).any(|part| pattern.matches(&paths::with_slashes(part)))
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

/// `c/work` for `c:/work`, since Claude Code's rules spell that folder `//c/work` on Windows.
fn with_drive_as_folder(path: &str) -> Option<String> {
    let (drive, rest) = path.split_once(":/").filter(|(drive, _)| cfg!(windows) && drive.len() == 1)?;
    Some(format!("{drive}/{rest}"))
}

/// The patterns are those of `.gitignore`: a relative one without a slash fits at any depth.
fn path_limit(text: &str) -> Result<Limit, Message> {
    let text = &if cfg!(windows) { glob::with_slashes(text) } else { text.to_owned() };
    let text = &with_drive_as_folder(text).map_or_else(|| text.clone(), |path| format!("//{path}"));
    let prefixes = [("//", Base::FileSystem), ("~/", Base::Home), ("/", Base::Root), ("./", Base::Current)];
    let found = prefixes.iter().find_map(|(prefix, base)| Some((*base, text.strip_prefix(prefix)?)));
    let (base, glob) = found.unwrap_or((Base::Current, text));
    let glob = glob.trim_end_matches('/');
    let is_bare_name = matches!(base, Base::Current) && !glob.contains('/');
    let glob = glob.strip_suffix("/**").unwrap_or(glob);
    let glob = if glob.is_empty() {
        "**".to_owned()
    } else if is_bare_name {
        format!("**/{glob}")
    } else {
        glob.to_owned()
    };
    Ok(Limit::Path(base, Glob::exact(&glob).map_err(|bad| bad.problem)?))
}
