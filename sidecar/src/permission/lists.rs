//! The `deny` and `ask` lists of Claude Code's settings. `allow` is never applied.
//!
//! An ignore file such as `.cursorignore` is a `deny` list too, with an entry `Read(LINE)` for each of its lines.

use super::{Folders, Rule};
use crate::{
    call::{claude, mcp, tools},
    failure::{ErrorCode, Failure, Result},
    files::json,
    message,
    message::Message,
    project::{Item, Kind, Loads, Obstacle, Project, SetupFile, settings::MAX_SETTINGS_BYTES},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Each is a guard of its own, and is sent with every request to the gate.
const MAX_IGNORE_LINES: usize = 2000;
const LISTS: [(&str, List); 2] = [("deny", List::Deny), ("ask", List::Ask)];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum List {
    Deny,
    Ask,
}

/// An entry with the settings file that holds it, and the folder that its paths start from.
pub struct Listed {
    pub file: PathBuf,
    pub base: PathBuf,
    pub source: PermissionSource,
}

/// One entry of a list.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PermissionSource {
    pub entry: String,
    pub asks: bool,
    /// The session's folder.
    pub cwd: PathBuf,
    /// Why it is not certain that the entry holds, or what it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// The paths that later entries such as `Read(!.env.example)` take out of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exceptions: Vec<String>,
    /// Its path and its exceptions are lines of an ignore file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_ignore_line: bool,
}

impl PermissionSource {
    /// Whether a settings file with this text still has the entry, no less strict and with no new exception.
    pub fn is_kept_by(&self, text: &str, path: &Path) -> bool {
        with_exceptions(&entries(text, path).unwrap_or_default()).any(|(entry, list, exceptions)| {
            *entry == self.entry
                && (self.asks || list == List::Deny)
                && exceptions.iter().all(|exception| self.exceptions.contains(exception))
        })
    }
}

/// Each entry that is no exception, with the later exceptions for its tool in its list.
fn with_exceptions(entries: &[(String, List)]) -> impl Iterator<Item = (&String, List, Vec<String>)> {
    /// Every entry copies them. Leaving out the others only makes the list stricter.
    const MAX_EXCEPTIONS: usize = 64;
    fn exception(entry: &str) -> Option<(&str, &str)> {
        let (tool, path) = entry.strip_suffix(')')?.split_once("(!")?;
        matches!(claude::tool_named(tool), tools::READ | tools::EDIT | tools::WRITE).then_some((tool, path))
    }
    let numbered = || entries.iter().enumerate();
    let all = numbered().filter_map(|(index, (entry, list))| Some((index, *list, exception(entry)?)));
    let all: Vec<_> = all.take(MAX_EXCEPTIONS).collect();
    numbered().filter(|(_, (entry, _))| exception(entry).is_none()).map(move |(index, (entry, list))| {
        let own_tool = entry.split_once('(').map(|(tool, _)| tool);
        let own = all.iter().filter(|(later, of, (tool, _))| *later > index && of == list && Some(*tool) == own_tool);
        (entry, *list, own.map(|(_, _, (_, path))| (*path).to_owned()).collect())
    })
}

#[derive(Debug)]
pub struct Permission {
    pub entry: String,
    pub rule: Rule,
    /// Where there is one, a call that `rule` covers can only be put to the user.
    pub doubt: Option<Message>,
    asks: bool,
    is_ignore_line: bool,
    cwd: PathBuf,
    root: PathBuf,
    home: Option<PathBuf>,
}

impl Permission {
    /// An entry that is not understood stands, in doubt, for every call of its tool.
    pub fn new(source: &PermissionSource, root: &Path, home: Option<&Path>) -> Option<Self> {
        let entry = &source.entry;
        let (rule, doubt) = match rule_of(entry, &source.exceptions, source.is_ignore_line) {
            Ok(rule) => (rule, source.doubt.as_deref().map(Message::from)),
            Err(problem) => (
                Rule::parse(entry.split('(').next()?).ok()?,
                Some(message!("`{entry}` is not understood: {problem}", "无法理解 `{entry}`：{problem}")),
            ),
        };
        let (cwd, root, home) = (source.cwd.clone(), root.to_owned(), home.map(Path::to_owned));
        Some(Self {
            entry: entry.clone(),
            rule,
            doubt,
            asks: source.asks,
            is_ignore_line: source.is_ignore_line,
            cwd,
            root,
            home,
        })
    }

    pub fn folders(&self) -> Folders<'_> {
        Folders { cwd: &self.cwd, root: &self.root, home: self.home.as_deref() }
    }

    /// A bare `Edit` or `Read` is about the tools, and says nothing of what a command may do.
    fn names_files(&self) -> bool {
        self.doubt.is_none() && self.entry.contains('(')
    }

    /// A file that may not be read may not be edited either. An ignore file lists build output, which commands must write.
    pub fn is_about_edits(&self) -> bool {
        (self.names_files() && matches!(self.rule.tool(), tools::EDIT | tools::WRITE))
            || (self.is_about_reads() && !self.asks && !self.is_ignore_line)
    }

    pub fn is_about_reads(&self) -> bool {
        self.names_files() && self.rule.tool() == tools::READ
    }

    pub fn covers_path(&self, path: &Path) -> bool {
        self.rule.covers_path(path, &self.folders())
    }
}

fn rule_of(entry: &str, exceptions: &[String], is_ignore_line: bool) -> Result<Rule, Message> {
    match entry.strip_prefix("Read(").and_then(|rest| rest.strip_suffix(')')) {
        Some(line) if is_ignore_line => Rule::of_ignore_line(line, exceptions),
        _ => Rule::listed(entry, exceptions),
    }
}

fn is_ignore_file(path: &Path) -> bool {
    path.to_string_lossy().ends_with("ignore")
}

/// The entries of a file's text, `deny` first.
fn entries(text: &str, path: &Path) -> Result<Vec<(String, List)>> {
    if !is_ignore_file(path) {
        return entries_in(&json::parse(text, path.display())?, path);
    }
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    if lines.clone().count() > MAX_IGNORE_LINES {
        let problem = message!(
            "{path}: over the limit of {MAX_IGNORE_LINES} patterns",
            "{path}：超过了 {MAX_IGNORE_LINES} 个模式的上限",
            path = path.display()
        );
        return Err(Failure::new(ErrorCode::TooLarge, problem));
    }
    Ok(lines.map(|line| (format!("Read({line})"), List::Deny)).collect())
}

fn entries_in(settings: &json::Object, path: &Path) -> Result<Vec<(String, List)>> {
    let malformed = |key: &str, english: &str, chinese: &str| {
        let path = path.display();
        Failure::new(
            ErrorCode::Malformed,
            message!("{path}: `{key}` must be {english}", "{path}：`{key}` 必须是{chinese}"),
        )
    };
    let lists = match settings.get("permissions") {
        None | Some(Value::Null) => return Ok(Vec::new()),
        Some(lists) => lists.as_object().ok_or_else(|| malformed("permissions", "an object", "对象"))?,
    };
    let mut entries = Vec::new();
    for (key, list) in LISTS {
        let written = lists.get(key).cloned().unwrap_or_default();
        let texts: Option<Vec<String>> =
            serde_json::from_value(written).map_err(|_| malformed(key, "a list of texts", "文本列表"))?;
        let texts = texts.iter().flatten().map(|text| text.trim()).filter(|text| !text.is_empty());
        entries.extend(texts.map(|text| (text.to_owned(), list)));
    }
    Ok(entries)
}

/// Nothing for a file that cannot be parsed and speaks of no list.
fn entries_of(project: &Project, file: &SetupFile) -> Result<Vec<(String, List)>> {
    let text = project.read(file, MAX_SETTINGS_BYTES)?;
    if is_ignore_file(&file.path) {
        return entries(&text.content, &file.path);
    }
    let has_list = LISTS.iter().any(|(key, _)| text.content.contains(&format!("\"{key}\"")));
    if has_list { entries_in(&project.read_settings(file)?.object, &file.path) } else { Ok(Vec::new()) }
}

/// The entries that hold in a session that started in `cwd`.
pub fn load(project: &Project, cwd: &Path) -> Vec<Listed> {
    // Without the user's choices, any list might be one that they said yes to.
    let doubt = project.problem.as_ref().map(Failure::to_string);
    let files =
        if doubt.is_some() { project.files(Kind::Permissions) } else { project.chosen_files(Kind::Permissions) };
    let mut sources = Vec::new();
    let may_hold = |file: &&SetupFile| {
        file.place.loads != Loads::Never && matches!(file.obstacle, None | Some(Obstacle::Unused | Obstacle::Broken(_)))
    };
    for file in files.iter().filter(may_hold) {
        let (entries, doubt) = match entries_of(project, file) {
            Ok(entries) => (entries, doubt.clone()),
            Err(failure) => (vec![("*".to_owned(), List::Deny)], Some(failure.to_string())),
        };
        sources.extend(with_exceptions(&entries).map(|(entry, list, exceptions)| Listed {
            file: file.path.clone(),
            base: file.origin.folder.clone(),
            source: PermissionSource {
                entry: entry.clone(),
                asks: list == List::Ask,
                cwd: cwd.to_owned(),
                doubt: doubt.clone(),
                exceptions,
                is_ignore_line: is_ignore_file(&file.path),
            },
        }));
    }
    sources
}

/// Those of `tools` that an MCP server offers and a `deny` list names.
pub fn denied_mcp_tools(project: &Project, cwd: &Path, mut tools: Vec<String>) -> Vec<String> {
    let mut denials = load(project, cwd);
    denials.retain(|listed| !listed.source.asks && listed.source.doubt.is_none());
    let rules: Vec<Rule> = denials.iter().filter_map(|listed| Rule::parse(&listed.source.entry).ok()).collect();
    tools.retain(|tool| rules.iter().any(|rule| mcp::is_named_by(tool, rule.tool())));
    tools
}

/// The `Read(…)` entries of the `deny` lists, for what we read on the model's behalf.
pub struct ReadDenials(Vec<(PathBuf, Permission)>);

impl ReadDenials {
    pub fn of(project: &Project, cwd: &Path) -> Self {
        let denial = |Listed { file, base, source }| {
            let permission = Permission::new(&source, &base, project.user.home.as_deref())?;
            if source.asks || !permission.is_about_reads() { None } else { Some((file, permission)) }
        };
        Self(load(project, cwd).into_iter().filter_map(denial).collect())
    }

    /// Why this file may not be read. Ask for the path as it was written, and for the real one.
    pub fn reason(&self, path: &Path) -> Option<Message> {
        let (file, Permission { entry, .. }) = self.0.iter().find(|(_, permission)| permission.covers_path(path))?;
        Some(message!("{file} denies it with `{entry}`", "{file} 通过 `{entry}` 禁止读取", file = file.display()))
    }
}

pub fn survey(project: &Project) -> Vec<Item> {
    let item = |file: &SetupFile| {
        let mut item = Item::of(file);
        if matches!(file.obstacle, Some(Obstacle::Unsupported(_) | Obstacle::Broken(_))) {
            return Some(item);
        }
        match entries_of(project, file) {
            Ok(entries) if entries.is_empty() => return None,
            Ok(entries) => item.note = Some(summary(&entries, is_ignore_file(&file.path))),
            Err(failure) => item.refuse(Obstacle::Broken(failure.message)),
        }
        Some(item)
    };
    project.files(Kind::Permissions).iter().filter_map(item).collect()
}

fn summary(entries: &[(String, List)], is_ignore_file: bool) -> Message {
    let denied = entries.iter().filter(|(_, list)| *list == List::Deny).count();
    let asked = entries.len() - denied;
    let counts = match is_ignore_file {
        true => message!("its files may not be read", "其中的文件不得读取"),
        false => message!("{denied} denied, {asked} to ask about", "禁止 {denied} 项，询问 {asked} 项"),
    };
    match entries.iter().find_map(|(entry, _)| Some((entry, rule_of(entry, &[], is_ignore_file).err()?))) {
        Some((entry, problem)) => {
            message!("{counts}; `{entry}` is not understood: {problem}", "{counts}；无法理解 `{entry}`：{problem}")
        }
        None => counts,
    }
}
