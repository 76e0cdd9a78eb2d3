//! Reports for people: every file's status and reason, what the texts cost, and what a session has been given.

mod conversation;
mod costs;
mod inquiry;
mod repeats;
mod report;
mod rows;
mod survey;
mod table;
mod verdicts;

pub use conversation::{ConversationReport, ModelView};
pub use report::{FileStatus, InjectFile, InjectReport};
pub use verdicts::PathVerdicts;

use super::{
    Decision, instructions,
    step::{InjectFrame, InjectMessage},
};
use crate::{
    message,
    message::Message,
    rules::{config::InjectMode, reason::Reason},
    tokens,
};
use report::{DshFile, UnloadedFolder};
use std::collections::HashSet;
use survey::Survey;

impl Decision<'_> {
    /// A prediction for this step, from the settings and the disk.
    pub fn explain(&self) -> InjectReport {
        let situation = self.inputs.situation;
        let survey = Survey::new(self.inputs);
        let step = self.step();
        let size_warning = self.size_warning();

        let mut files = self.files();
        let idle_globs = self.add_unreached_rules(&mut files, &survey);
        files.extend(self.agents_rows());
        files.extend(self.ignored_rows());
        files.sort_by_key(|file| file.entry.unwrap_or(usize::MAX));
        let is_block_outdated =
            situation.history.block.as_ref().is_some_and(|block| rows::compare_with_block(&mut files, block));
        rows::mark_sent_twice(&mut files);

        let mut other_warnings = situation.config.warnings();
        other_warnings.extend(survey.warning.clone());
        other_warnings.extend(idle_globs);
        other_warnings.extend(step.notices.into_iter().filter(|notice| Some(notice) != size_warning.as_ref()));
        let unloaded_folders = survey.unloaded_folders(self.inputs);
        let mut warnings = other_warnings.clone();
        warnings.extend(warnings_of_fields(&files, &unloaded_folders, is_block_outdated));
        warnings.extend(size_warning.clone());

        let instruction_files = self.instruction_files(&files);
        let sections: Vec<String> = self.instruction_sections().collect();
        let project = self.inputs.project();
        let chosen = project.own_choices().filter(|own| !own.used && !situation.config.project_rules);
        InjectReport {
            costs: self.costs(&files, &instruction_files),
            files,
            system: self.system_block().filter(|_| situation.history.block.is_none()),
            append: text_of(&step.messages, &[InjectFrame::EveryRound, InjectFrame::WhenNeeded]),
            reminder: text_of(&step.messages, &[InjectFrame::Reminder]),
            instructions: Some(sections.join("\n\n")).filter(|text| !text.is_empty()),
            instruction_files,
            candidates: instructions::candidates(&situation.config),
            warnings,
            other_warnings,
            size_warning,
            unloaded_folders,
            loaded_folders: chosen.map(|own| own.folders.iter().cloned().collect()).unwrap_or_default(),
            repeated_entries: repeats::repeated_entries(&situation.config.entries),
            is_block_outdated,
        }
    }

    /// Adds the rules in folders that no touched file has led to yet. Gives a warning for each glob that matches nothing.
    fn add_unreached_rules(&self, files: &mut Vec<InjectFile>, survey: &Survey) -> Vec<Message> {
        super::decide(&self.inputs.renewed(), &survey.holders(), |everywhere| {
            let known: HashSet<String> = files.iter().map(|file| file.path.clone()).collect();
            let unreached = everywhere.files().into_iter().filter(|file| !known.contains(&file.path));
            let unreached: Vec<_> = unreached.map(InjectFile::still_unreached).collect();
            // An entry such as `.claude/rules` is not missing when only a subfolder has it.
            let is_found_deeper = |file: &InjectFile| {
                file.why == Some(Reason::Missing)
                    && file.imported_by.is_none()
                    && unreached.iter().any(|found| found.entry == file.entry)
            };
            files.retain(|file| !is_found_deeper(file));
            files.extend(unreached);
            survey.idle_globs(everywhere)
        })
    }

    fn instruction_files(&self, rows: &[InjectFile]) -> Vec<DshFile> {
        let mut files = Vec::new();
        for (file, section) in self.inputs.loaded_by_dsh().iter().zip(self.instruction_sections()) {
            let path = file.path.to_string_lossy().into_owned();
            files.push(DshFile {
                is_listed: rows.iter().any(|row| row.mode == InjectMode::Agents && row.path == path),
                path,
                bytes: file.text.content.len() as u64,
                tokens: tokens::estimate(&section),
            });
        }
        files
    }
}

fn text_of(messages: &[InjectMessage], frames: &[InjectFrame]) -> Option<String> {
    let wanted = messages.iter().filter(|message| frames.contains(&message.source.frame));
    Some(wanted.map(InjectMessage::text).collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
}

/// Repeats what other fields of the report say, for callers that read only `warnings`.
fn warnings_of_fields(files: &[InjectFile], unloaded: &[UnloadedFolder], is_block_outdated: bool) -> Vec<Message> {
    let mut warnings = Vec::new();
    if is_block_outdated {
        warnings.push(message!(
            "the disk or the settings are newer than this session's system block; a new session gets them",
            "文件或设置比此会话的系统提示词更新；新会话才会生效"
        ));
    }
    for InjectFile { path, warnings: own, .. } in files {
        warnings.extend(own.iter().map(|warning| message!("{path}: {warning}", "{path}：{warning}")));
    }
    for UnloadedFolder { path, entry, .. } in unloaded {
        warnings.push(message!(
            "nothing loads the rule folder {path}; list {entry} or set projectRules",
            "规则文件夹 {path} 未被加载；请添加条目 {entry} 或开启 projectRules",
            path = path.display(),
        ));
    }
    warnings
}
