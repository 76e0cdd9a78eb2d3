//! What the model has, read from the very messages that it gets, and apart from that what the next message will bring.

use super::{FileStatus, InjectFile, InjectReport};
use crate::{
    dsh::{self, events::FROM_INSTRUCTIONS},
    files::paths,
    inject::{
        Decision, frame,
        situation::{BlockFile, Delivery, DeliveryAction, Trigger},
        step::{InjectFrame, InjectSource},
    },
    message,
    message::Message,
    rules::config::InjectMode,
    tokens,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

/// What the model gets with its next request, before anything is added.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ModelView {
    /// The session's system block.
    pub block: String,
    /// Ours and dsh's instruction messages, oldest first. Others are passed over.
    pub messages: Vec<VisibleMessage>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct VisibleMessage {
    pub text: String,
    /// As the session log has it.
    pub source: Value,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConversationReport {
    /// Fact: the files in the messages that the model can see.
    pub given: Carried,
    /// Prediction: what the next message will add, if it fires no trigger and the disk stays as it is.
    pub next: Carried,
    /// The files that the settings lead to and that are in neither.
    pub others: Vec<InjectFile>,
    pub system: Option<String>,
    pub warnings: Vec<Message>,
    pub size_warning: Option<Message>,
    pub is_block_outdated: bool,
}

/// What some messages carry.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Carried {
    pub files: Vec<CarriedFile>,
    /// An estimate for the whole of the messages: every copy, with frames and reminders.
    pub tokens: u64,
    #[serde(skip)]
    positions: HashMap<(String, InjectMode), usize>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CarriedFile {
    pub path: String,
    /// `agents` for every file that dsh loads itself.
    pub mode: InjectMode,
    /// Of the newest copy, as it was sent.
    pub bytes: u64,
    pub tokens: u64,
    /// 0 for a file that the messages only withdraw.
    pub copies: u64,
    /// The model is told that the file no longer applies.
    pub is_withdrawn: bool,
    /// When and why it was sent, and what has changed since.
    pub notes: Vec<Message>,
    #[serde(skip)]
    record: Option<Delivery>,
    /// Of the file's text at the time, where it is known.
    #[serde(skip)]
    digest: Option<String>,
}

impl Carried {
    fn file(&mut self, path: &str, mode: InjectMode) -> &mut CarriedFile {
        let position = *self.positions.entry((path.into(), mode)).or_insert(self.files.len());
        if position == self.files.len() {
            self.files.push(CarriedFile {
                path: path.into(),
                mode,
                bytes: 0,
                tokens: 0,
                copies: 0,
                is_withdrawn: false,
                notes: Vec::new(),
                record: None,
                digest: None,
            });
        }
        &mut self.files[position]
    }

    fn add_copy(&mut self, path: &str, mode: InjectMode, bytes: u64, tokens: u64) -> &mut CarriedFile {
        let file = self.file(path, mode);
        (file.bytes, file.tokens, file.is_withdrawn) = (bytes, tokens, false);
        file.copies += 1;
        file
    }

    fn add_framed(&mut self, text: &str, mode: InjectMode) {
        self.tokens += tokens::estimate(text);
        for BlockFile { path, digest, bytes, tokens } in frame::read_block(text) {
            self.add_copy(&path, mode, bytes, tokens).digest = Some(digest);
        }
    }

    fn add_own(&mut self, text: &str, source: &InjectSource) {
        let is_every_round = source.frame == InjectFrame::EveryRound;
        self.add_framed(text, if is_every_round { InjectMode::EveryRound } else { InjectMode::WhenNeeded });
        for record in source.files.iter().filter(|record| !record.is_of_index()) {
            let file = self.file(&frame::escape_path(&record.path), InjectMode::WhenNeeded);
            match record.action {
                DeliveryAction::Sent => (file.digest, file.record) = (record.digest.clone(), Some(record.clone())),
                DeliveryAction::Withdrawn => file.is_withdrawn = true,
                DeliveryAction::Kept | DeliveryAction::Rescoped => {}
            }
        }
    }

    fn add_instructions(&mut self, message: &VisibleMessage, resolve: impl Fn(&str) -> String) {
        // We send a nested AGENTS.md under dsh's kind of source, but in our own frame.
        if message.text.starts_with("<pfi-") {
            return self.add_framed(&message.text, InjectMode::Agents);
        }
        self.tokens += tokens::estimate(&message.text);
        for (path, section) in dsh::instructions::sections_of(&message.text, &message.source) {
            match section {
                Some(text) => {
                    _ = self.add_copy(&resolve(path), InjectMode::Agents, text.len() as u64, tokens::estimate(text))
                }
                None => self.file(&resolve(path), InjectMode::Agents).is_withdrawn = true,
            }
        }
    }

    pub(super) fn has(&self, path: &str, mode: InjectMode) -> bool {
        let position = self.positions.get(&(frame::escape_path(path).into_owned(), mode));
        position.is_some_and(|&position| self.files[position].copies > 0)
    }
}

impl CarriedFile {
    /// `now` is what the settings and the disk say of the same file.
    fn notes_as_given(&self, now: Option<&InjectFile>) -> Vec<Message> {
        let mut notes = Vec::new();
        if let Some(Delivery { turn, trigger, .. }) = &self.record {
            notes.push(message!("sent in turn {turn}", "第 {turn} 轮发送"));
            notes.extend(trigger_note(trigger));
        }
        if self.copies > 1 {
            notes.push(message!("{copies} copies", "共 {copies} 份", copies = self.copies));
        }
        let since = match now {
            _ if self.is_withdrawn => Some(message!("the model was told to disregard it", "已告知模型不再适用")),
            Some(file) if file.is_outdated => Some(message!("as it was at the session's start", "会话开始时的版本")),
            Some(InjectFile { reason: Some(reason), .. }) => Some(message!("now: {reason}", "现在：{reason}")),
            _ if self.mode == InjectMode::Agents => Some(message!("kept up to date by dsh", "由 dsh 保持最新")),
            Some(file) if file.digest != self.digest => Some(message!("edited since", "此后文件已被修改")),
            Some(_) => None,
            None => Some(message!("no entry leads to it now", "现在已没有条目指向它")),
        };
        notes.extend(since);
        notes
    }

    fn notes_as_next(&self) -> Vec<Message> {
        if self.is_withdrawn {
            return vec![message!("the model will be told to disregard it", "将告知模型不再适用")];
        }
        self.record.as_ref().and_then(|record| trigger_note(&record.trigger)).into_iter().collect()
    }
}

fn trigger_note(trigger: &Trigger) -> Option<Message> {
    (*trigger != Trigger::Always).then(|| trigger.message())
}

impl Decision<'_> {
    pub fn explain_conversation(&self, view: &ModelView) -> ConversationReport {
        let report = self.explain();
        let mut given = self.given(view);
        let mut next = self.next(&report, &given);
        let now: HashMap<_, _> =
            report.files.iter().rev().map(|file| ((frame::escape_path(&file.path), file.mode), file)).collect();
        let row_of = |file: &CarriedFile| now.get(&(file.path.as_str().into(), file.mode)).copied();
        for file in &mut given.files {
            file.notes = file.notes_as_given(row_of(file));
        }
        for file in &mut next.files {
            file.notes = file.notes_as_next();
        }
        // Several entries, and the project's own rules, can lead to one file. The one that passes it over is no news.
        let applying = report.files.iter().filter(|file| file.status != FileStatus::Skipped);
        let mut listed: HashSet<_> = applying.map(|file| file.path.clone()).collect();
        let is_left_out = |file: &InjectFile| {
            let is_news = file.status == FileStatus::Waiting || listed.insert(file.path.clone()) || file.is_fault;
            file.why.is_some() && !given.has(&file.path, file.mode) && is_news
        };
        let others = report.files.into_iter().filter(is_left_out).collect();
        // A withdrawal or a note about a text that is no longer in view gives the model nothing.
        given.files.retain(|file| file.copies > 0);
        next.files.retain(|file| file.copies > 0 || file.is_withdrawn);
        ConversationReport {
            given,
            next,
            others,
            system: Some(view.block.clone()).filter(|block| !block.is_empty()),
            warnings: report.warnings,
            size_warning: report.size_warning,
            is_block_outdated: report.is_block_outdated,
        }
    }

    pub(super) fn given(&self, view: &ModelView) -> Carried {
        // dsh names a file from the project's root, or from the home folder.
        let resolve = |shown: &str| {
            let path = paths::expand_home(shown, self.inputs.home());
            self.inputs.root().unwrap_or(Path::new("")).join(path).to_string_lossy().into_owned()
        };
        let mut given = Carried::default();
        given.add_framed(&view.block, InjectMode::System);
        for message in &view.messages {
            if message.source["kind"] == FROM_INSTRUCTIONS {
                given.add_instructions(message, resolve);
            } else if let Ok(source) = InjectSource::deserialize(&message.source) {
                given.add_own(&message.text, &source);
            }
        }
        given
    }

    fn next(&self, report: &InjectReport, given: &Carried) -> Carried {
        let mut next = Carried::default();
        next.add_framed(report.system.as_deref().unwrap_or_default(), InjectMode::System);
        for message in self.step().messages {
            next.add_own(&message.text(), &message.source);
        }
        for file in &report.instruction_files {
            if !given.has(&file.path, InjectMode::Agents) {
                next.tokens += file.tokens;
                next.add_copy(&file.path, InjectMode::Agents, file.bytes, file.tokens);
            }
        }
        next
    }
}
