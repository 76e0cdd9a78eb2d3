//! What the injected text costs. Every figure is an estimate of the real text, with its frames and paths.

use super::{
    FileStatus, InjectFile,
    report::{DshFile, InjectCosts},
};
use crate::{
    dsh,
    files::paths,
    inject::{Decision, frame, select::Due},
    message,
    message::Message,
    rules::config::InjectMode,
    tokens,
};
use std::{cmp::Reverse, path::Path};

/// More than the tags, the path and the scope around one file ever cost, short of an absurd path.
const FRAME_TOKENS_BOUND: u64 = 300;
const LARGEST_SHOWN: usize = 3;

fn frame_tokens(path: &str) -> u64 {
    tokens::estimate(&(frame::file_open(path) + frame::FILE_CLOSE))
}

impl Decision<'_> {
    pub(super) fn costs(&self, files: &[InjectFile], instructions: &[DshFile]) -> InjectCosts {
        let by_dsh =
            |is_listed| instructions.iter().filter(|file| file.is_listed == is_listed).map(|file| file.tokens).sum();
        let (agents, dsh_own) = (by_dsh(true), by_dsh(false));
        let waiting = files.iter().filter(|file| file.status == FileStatus::Waiting && file.bytes > 0);
        let framed = |file: &InjectFile| file.tokens + frame_tokens(&file.path);
        let own = self.own_costs();
        InjectCosts { agents, dsh_own, waiting: waiting.map(framed).sum(), total: own.total + agents, ..own }
    }

    /// The costs of the texts that we build ourselves.
    fn own_costs(&self) -> InjectCosts {
        let estimate = |text: Option<String>| text.as_deref().map_or(0, tokens::estimate);
        let due_digests = || self.selection.due(InjectMode::System).map(|due| due.content.body.digest.as_str());
        let system = match &self.inputs.situation.history.block {
            // A request has only the sizes of an older block's files, so its frames are counted apart.
            Some(files) if !files.iter().map(|file| file.digest.as_str()).eq(due_digests()) => {
                files.iter().map(|file| file.tokens + frame_tokens(&file.path)).sum()
            }
            _ => estimate(self.system_block()),
        };
        let every_round = estimate(self.every_round_text());
        let when_needed = estimate(self.when_needed().map(|message| message.text()));
        let reminder = estimate(self.reminder().map(|message| message.text()));
        let total = system + every_round + when_needed + reminder;
        InjectCosts { system, every_round, when_needed, reminder, total, ..InjectCosts::default() }
    }

    /// Each file that dsh loads itself, as dsh words it.
    pub(super) fn instruction_sections(&self) -> impl Iterator<Item = String> {
        self.inputs.loaded_by_dsh().iter().map(|file| {
            let shown = self.inputs.root().and_then(|root| file.path.strip_prefix(root).ok()).unwrap_or(&file.path);
            dsh::instructions::section(&paths::with_slashes(shown), &file.text.content)
        })
    }

    /// Present when what we add to a request is over `warnTokens`.
    pub(in crate::inject) fn size_warning(&self) -> Option<Message> {
        let limit = self.inputs.situation.config.warn_tokens;
        let due = || self.selection.choices.iter().filter_map(|choice| choice.due());
        // Every step asks, so rule the warning out from cached figures before any text is built.
        let index_bytes = self.selection.index.as_ref().map_or(0, |index| index.body.content.len() as u64);
        let bound = due().map(|due| due.content.tokens() + FRAME_TOKENS_BOUND).sum::<u64>() + index_bytes;
        if limit == 0 || bound <= limit {
            return None;
        }

        let is_in_view = |due: &Due| {
            let copy = self.delivered.copy(&due.source.path);
            due.source.mode == InjectMode::WhenNeeded
                && copy.is_some_and(|copy| copy.digest.as_ref() == Some(&due.content.body.digest))
        };
        let earlier: u64 = due().filter(is_in_view).map(|due| self.tokens_in_view(&due)).sum();
        let total = self.own_costs().total + earlier;
        if total <= limit {
            return None;
        }
        let mut by_size: Vec<Due> = due().collect();
        by_size.sort_by_key(|due| Reverse(due.content.tokens()));
        let describe = |due: &Due| {
            let path = Path::new(&due.source.path);
            let shown = self.inputs.root().and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path);
            format!("{} ({})", shown.display(), due.content.tokens())
        };
        let largest = by_size.iter().take(LARGEST_SHOWN).map(describe).collect::<Vec<_>>().join(", ");
        Some(message!(
            "The injected files add about {total} tokens to each request, over the {limit} of warnTokens. The largest: \
             {largest}. Give a file a trigger, send only a section (path#Heading), or list it under exclude.",
            "注入的文件给每次请求增加约 {total} token，超过了 warnTokens 的 {limit}。最大的文件：{largest}。\
             可以为文件设置触发条件、只发送其中一节（路径#标题），或将其加入 exclude。"
        ))
    }
}
