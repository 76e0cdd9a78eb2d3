//! The rows of a report: one for each file that the settings lead to.

use super::{InjectFile, report::RuleReading};
use crate::{
    files::paths,
    inject::{Decision, frame, instructions, select::SourceChoice, situation::BlockFile},
    message,
    rules::{
        config::InjectMode,
        reason::Reason,
        sources::{self, FileSwitch, Source},
    },
    tokens,
};
use std::{collections::HashSet, path::Path};

impl Decision<'_> {
    /// A row for each file that this decision met. Unlike `explain`, it reads no more of the disk than a step.
    pub fn files(&self) -> Vec<InjectFile> {
        let project = self.inputs.project();
        let with_switch = |choice: &SourceChoice| {
            let (source, file) = (choice.source, self.file(choice));
            let has_switch = !source.is_named && project.root().is_some();
            let switch = has_switch.then(|| FileSwitch::of(self.inputs, &project, &source.origin, source.file()));
            // A row without a text, such as that of a missing folder, has nothing to switch off.
            let has_text = file.exclude_glob.is_some();
            InjectFile { switch: switch.filter(|switch| has_text || !switch.is_on), ..file }
        };
        self.selection.choices.iter().map(with_switch).collect()
    }

    /// The rows of `files` that are due, whether or not the model has them already.
    pub fn due_files(&self) -> impl Iterator<Item = InjectFile> {
        self.selection.choices.iter().filter(|choice| choice.due().is_some()).map(|choice| self.file(choice))
    }

    fn file(&self, choice: &SourceChoice) -> InjectFile {
        let source = choice.source;
        let mut file = InjectFile::new(&source.path, source.mode, self.selection.reason(self.inputs, choice));
        file.entry = source.origin.entry;
        file.guard = source.guard().cloned();
        file.trigger = choice.due().map(|due| due.trigger.clone());
        file.imported_by = source.importer.map(|importer| self.selection.choices[importer].source.path.clone());
        file.given_in_turn = self.delivered.copy(&source.path).map(|copy| copy.turn);
        if let Some(Reason::TooLarge { bytes, .. }) = file.why {
            file.bytes = bytes;
        }
        if let Some(content) = source.content.as_deref() {
            (file.bytes, file.tokens) = (content.bytes, content.tokens());
            file.header =
                content.rule.as_ref().zip(source.scope.as_deref()).map(|(rule, scope)| RuleReading::new(rule, scope));
            file.warnings = content.warnings.iter().map(|warning| warning.message()).collect();
            file.digest = Some(content.body.digest.clone());
        }
        if file.bytes > 0 || matches!(file.why, Some(Reason::Excluded { .. })) {
            file.exclude_glob = self.exclude_glob(source);
        }
        file
    }

    /// `None` for a file that an entry names, since the entry has a switch of its own.
    fn exclude_glob(&self, source: &Source) -> Option<String> {
        if source.is_named {
            return None;
        }
        let path = Path::new(&source.path);
        let spelled = match self.inputs.root().and_then(|root| path.strip_prefix(root).ok()) {
            Some(relative) => format!("./{}", paths::with_slashes(relative)),
            None => paths::with_slashes(path),
        };
        let mut glob = String::new();
        for character in spelled.chars() {
            match character {
                '[' | ']' | '(' | ')' | '{' | '}' => glob.extend(['\\', character]),
                '*' | '?' => glob.extend(['[', character, ']']),
                _ => glob.push(character),
            }
        }
        Some(glob)
    }

    /// For each entry, one row that stands for all the files that `.gitignore` takes from it.
    pub(super) fn ignored_rows(&self) -> impl Iterator<Item = InjectFile> {
        let ignored = sources::count_ignored(self.inputs, &self.inputs.situation.session);
        ignored.into_iter().map(|source| InjectFile {
            entry: source.origin.entry,
            ..InjectFile::new(&source.path, source.mode, source.refusal)
        })
    }

    /// The entries in agents mode, whose files dsh loads.
    pub(super) fn agents_rows(&self) -> Vec<InjectFile> {
        let situation = self.inputs.situation;
        let loads_none = situation.session.instruction_names.as_ref().is_some_and(Vec::is_empty);
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        for (index, entry) in situation.config.entries.iter().enumerate() {
            let Some((name, InjectMode::Agents)) = entry.target() else { continue };
            let row =
                |path: &str, why| InjectFile { entry: Some(index), ..InjectFile::new(path, InjectMode::Agents, why) };
            let found: Vec<_> = self.inputs.loaded_by_dsh().iter().filter(|file| file.path.ends_with(name)).collect();
            let refusal = match instructions::check_name(name) {
                _ if !entry.enabled => Some(Reason::Disabled),
                Err(reason) => Some(reason),
                Ok(()) if !seen.insert(name) => Some(Reason::Duplicate { of: name.into() }),
                Ok(()) if loads_none => Some(Reason::NoInstructions),
                Ok(()) => found.is_empty().then_some(Reason::NoSuchInstruction),
            };
            if refusal.is_some() {
                files.push(row(name, refusal));
                continue;
            }
            files.extend(found.iter().map(|file| InjectFile {
                bytes: file.text.content.len() as u64,
                tokens: tokens::estimate(&file.text.content),
                ..row(&file.path.to_string_lossy(), None)
            }));
        }
        files
    }
}

/// A running session has the block that it started with. Gives whether a new session's would differ.
pub fn compare_with_block(files: &mut Vec<InjectFile>, block: &[BlockFile]) -> bool {
    let (mut rest, mut is_outdated): (Vec<&BlockFile>, bool) = (block.iter().collect(), false);
    for file in files.iter_mut().filter(|file| file.mode == InjectMode::System && file.why.is_none()) {
        let fixed =
            rest.iter().position(|fixed| fixed.path == frame::escape_path(&file.path)).map(|at| rest.remove(at));
        match fixed {
            Some(fixed) if file.digest.as_ref() == Some(&fixed.digest) => continue,
            Some(fixed) => {
                (file.bytes, file.tokens) = (fixed.bytes, fixed.tokens);
                file.is_outdated = true;
            }
            None => file.set_why(Some(Reason::BlockFixed)),
        }
        is_outdated = true;
    }
    files.retain(|file| file.mode != InjectMode::System || !rest.iter().any(|fixed| fixed.path == file.path));
    let unlisted = |fixed: &&BlockFile| InjectFile {
        bytes: fixed.bytes,
        tokens: fixed.tokens,
        is_outdated: true,
        ..InjectFile::new(&fixed.path, InjectMode::System, None)
    };
    files.extend(rest.iter().map(unlisted));
    is_outdated || !rest.is_empty()
}

/// Someone may want a text both in the system block and in every turn, so it is sent, but with a warning.
pub fn mark_sent_twice(files: &mut [InjectFile]) {
    let sent = |file: &InjectFile, mode| file.mode == mode && file.why.is_none() && !file.is_outdated;
    let in_block: HashSet<Option<String>> =
        files.iter().filter(|file| sent(file, InjectMode::System)).map(|file| file.digest.clone()).collect();
    for file in files.iter_mut().filter(|file| sent(file, InjectMode::EveryRound) && in_block.contains(&file.digest)) {
        file.warnings
            .push(message!("sent twice: the system block has the same text", "重复发送：系统提示词中已有相同的文本"));
    }
}
