//! What an agent's, a skill's or a command's header takes away from the tools, for as long as that file is at work.

use super::{Coverage, Folders, Limit, Rule};
use crate::{
    call::{Action, Call, tools},
    shell::{Command, WriteKind},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ToolLimit {
    /// For the model, as in `The agent "scout"`.
    pub owner: String,
    /// Entries as in a `deny` list.
    pub deny: Vec<String>,
    /// By dsh's name of a tool, the entries that each of its calls must fit.
    pub only: BTreeMap<String, Vec<String>>,
}

/// Splits at spaces too, and keeps `Bash(git add, git diff)` whole, which the header's commas have cut apart.
pub fn entries(items: &[String]) -> Vec<String> {
    let (mut entries, mut current, mut depth) = (Vec::new(), String::new(), 0usize);
    for c in items.iter().flat_map(|item| item.chars().chain([','])) {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && (c == ',' || c.is_whitespace()) {
            entries.push(std::mem::take(&mut current));
        } else {
            current.push(c);
        }
    }
    entries.push(current);
    entries.retain(|entry| !entry.is_empty());
    entries
}

impl ToolLimit {
    /// The entry of `deny` that covers the call. One whose pattern is not understood stands for its whole tool.
    pub fn denial_of(&self, call: &Call, folders: &Folders) -> Option<&str> {
        let covers = |entry: &&str| {
            let rule = Rule::listed(entry, &[]).or_else(|_| Rule::parse(entry.split('(').next().unwrap_or_default()));
            rule.is_ok_and(|rule| rule.covers(call, folders) != Coverage::No || rule.covers_files_of(call, folders))
        };
        self.deny.iter().map(String::as_str).find(covers)
    }

    /// The entries that the call had to fit, if it does not.
    pub fn unmet_by(&self, call: &Call, folders: &Folders) -> Option<&[String]> {
        let entries = self.only.get(call.tool)?;
        let rules: Vec<Rule> = entries.iter().filter_map(|entry| Rule::parse(entry).ok()).collect();
        let fits = match call.action {
            Action::Shell { script, .. } => gives_script(&rules, script.trim(), call),
            _ => rules.iter().any(|rule| rule.covers(call, folders) == Coverage::Yes),
        };
        (!fits).then_some(entries)
    }
}

impl Rule {
    /// Whether a rule about some files covers one that a shell call names.
    fn covers_files_of(&self, call: &Call, folders: &Folders) -> bool {
        let is_about_reads = self.tool == tools::READ;
        let covers = |command: &Command| {
            let reads = command.reads.iter().filter(|_| is_about_reads);
            reads.chain(command.writes.iter().map(|write| &write.path)).any(|path| self.covers_path(path, folders))
        };
        matches!(self.limit, Limit::Path(..)) && call.script.commands.iter().any(covers)
    }
}

/// A denial covers more in doubt, and this less: each command must fit as it is written, without a variable before it
/// or a redirection into a file. What a fitting wrapper runs, as with `uv run *`, is given with it.
fn gives_script(rules: &[Rule], text: &str, call: &Call) -> bool {
    let script = &call.script;
    let fits_whole = |rule: &Rule| match &rule.limit {
        // A `*` must not reach from one command into the next.
        Limit::Script(pattern) => !pattern.as_str().contains(".*") && pattern.is_match(text),
        _ => false,
    };
    if rules.iter().any(fits_whole) {
        return true;
    }
    let redirects = |command: &Command| {
        let mut kinds = command.writes.iter().map(|write| &write.kind);
        command.has_unknown_write || kinds.any(|kind| matches!(kind, WriteKind::Replace(_) | WriteKind::Append(_)))
    };
    if script.is_cut_short
        || script.commands.is_empty()
        || (text.contains('>') && script.commands.iter().any(redirects))
    {
        return false;
    }
    let mut index = 0;
    while let Some(command) = script.commands.get(index) {
        let fits = |rule: &Rule| match &rule.limit {
            Limit::Command(pattern) => pattern.is_match(&command.text()),
            Limit::Script(pattern) => script.commands.len() == 1 && pattern.is_match(text),
            other => matches!(other, Limit::None),
        };
        if !command.assignments.is_empty() || !rules.iter().any(fits) {
            return false;
        }
        index += script.with_wrapped(index).count();
    }
    true
}
