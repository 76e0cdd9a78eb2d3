//! A rule's `verify`: the command lines to run, and the trust that a project's command needs.

use super::Guard;
use crate::{
    files::paths,
    message,
    message::Message,
    project::{Definition, Invocation, Item, Kind, Origin, Program, Project, Scope},
    rules::{self, Dialect, RuleFolder},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub const TIMEOUT_SECONDS: u64 = 120;
const PLACEHOLDER: &str = "{files}";
/// The command line is one argument of the shell's. Linux takes 128 KiB there, and Windows 32 KiB in all.
const MAX_LIST_BYTES: usize = if cfg!(windows) { 24 << 10 } else { 96 << 10 };

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VerifyRun {
    pub rule: PathBuf,
    /// As the rule has it.
    pub written: String,
    pub command: String,
    pub cwd: PathBuf,
    pub timeout_ms: u64,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct VerifyOutcome {
    pub rule: PathBuf,
    pub written: String,
    pub cwd: PathBuf,
    pub exit_code: Option<i32>,
    pub timed_out: bool,
    pub stdout: String,
    pub stderr: String,
    /// Why it could not be started.
    pub error: Option<String>,
    /// Of `error`, for the user.
    pub translation: Message,
}

impl VerifyOutcome {
    pub fn has_passed(&self) -> bool {
        self.exit_code == Some(0) && !self.timed_out
    }
}

/// One run, or several where the files are too many for one command line. None if it takes files and none is left.
pub fn runs<'p>(guard: &Guard, written: &str, files: impl Iterator<Item = &'p PathBuf>) -> Vec<VerifyRun> {
    let cwd = &guard.source.base;
    let run = |command| VerifyRun {
        rule: guard.rule().to_owned(),
        written: written.to_owned(),
        command,
        cwd: cwd.clone(),
        timeout_ms: TIMEOUT_SECONDS * 1_000,
    };
    if !written.contains(PLACEHOLDER) {
        return vec![run(written.to_owned())];
    }
    let mut lists: Vec<String> = Vec::new();
    for argument in files.map(|file| argument(file.strip_prefix(cwd).unwrap_or(file))) {
        match lists.last_mut().filter(|list| list.len() + argument.len() < MAX_LIST_BYTES) {
            Some(list) => *list += &format!(" {argument}"),
            None => lists.push(argument),
        }
    }
    let bare = written.replace("\"{files}\"", PLACEHOLDER).replace("'{files}'", PLACEHOLDER);
    // In bash the names never stand in the command's own text, so no quote around them can turn one into syntax.
    let with_files = |list: String| match cfg!(windows) {
        true => bare.replace(PLACEHOLDER, &list),
        false => format!("set -- {list}; {}", bare.replace(PLACEHOLDER, "\"$@\"")),
    };
    lists.into_iter().map(with_files).map(run).collect()
}

/// One word of the shell's, which no program takes for an option.
fn argument(path: &Path) -> String {
    let path = paths::with_slashes(path);
    let start = if path.starts_with(['-', '@', '+']) { "./" } else { "" };
    let escaped = match cfg!(windows) {
        // PowerShell also ends a quotation at a typographic quote.
        true => path.chars().flat_map(|c| std::iter::repeat_n(c, 1 + usize::from("'‘’‚‛".contains(c)))).collect(),
        false => path.replace('\'', r"'\''"),
    };
    format!("'{start}{escaped}'")
}

/// Adds each rule's `verify` to its item, as something to trust. The rule's text and other guards load without that.
pub fn add_to_survey(project: &Project, items: &mut [Item]) {
    for item in items.iter_mut().filter(|item| item.kind == Kind::Rule) {
        let Some(command) = command_in(project, &item.path) else { continue };
        let program = program(project, &item.path, &command);
        if !program.may_run() {
            item.note =
                Some(message!("its `verify` is not run until you trust it", "在你信任之前，不会运行它的 `verify`"));
        }
        item.programs.push(program);
    }
}

fn command_in(project: &Project, rule: &Path) -> Option<String> {
    let (_, text) = rules::sources::guard_header(project.locator, project.boundary, rule)?;
    // Few rules have the key, and parsing every header again would double the cost of a list.
    if !text.content.to_ascii_lowercase().contains("verify") {
        return None;
    }
    let dialect = RuleFolder::of(rule).map_or(Dialect::Dsh, |folder| folder.dialect);
    rules::read_guard(&text.content, dialect)?.values(rules::guard_keys::VERIFY).next().map(str::to_owned)
}

/// The command as something that the user can trust. A rule outside the project is the user's own.
pub fn program(project: &Project, rule: &Path, command: &str) -> Program {
    let folder = RuleFolder::of(rule);
    let is_projects =
        project.root().is_some_and(|root| rule.starts_with(root) || project.locator.resolve(rule).starts_with(root));
    let origin = Origin {
        tool: folder.as_ref().map_or(Dialect::Dsh, |folder| folder.dialect),
        scope: if is_projects { Scope::Project } else { Scope::Personal },
        folder: rules::holder_of(rule).unwrap_or_default(),
    };
    let item = Item {
        id: project.id_of(Kind::Rule, rule, None),
        kind: Kind::Rule,
        path: rule.to_owned(),
        line: None,
        name: None,
        origin,
        is_fixed: false,
        is_restriction: false,
        obstacle: None,
        note: None,
        tokens: 0,
        tokens_on_demand: 0,
        programs: Vec::new(),
    };
    let commands = vec![Invocation::Line(command)];
    project.program(&item, Definition { slot: "verify", text: command.to_owned(), commands, ..Definition::default() })
}
