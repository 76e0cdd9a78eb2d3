//! A report as text, for a terminal and for the chat. It is in the current language: see [`Message::compose`].

use super::{ConversationReport, FileStatus, InjectFile, InjectReport, conversation::CarriedFile};
use crate::{
    inject::situation::Trigger,
    layout::{BAD, Cell, FAINT, GOOD, Layout, PLAIN, Page, Row, STRONG, Table, cell, styled},
    message,
    message::Message,
    rules::config::InjectMode,
    worded,
};
use std::path::Path;

/// In English, the value of the setting `mode`. In Chinese, what the settings page calls it.
pub(super) fn mode_name(mode: InjectMode) -> String {
    let chinese = match mode {
        InjectMode::System => "系统提示词",
        InjectMode::EveryRound => "每轮",
        InjectMode::Agents => "AGENTS",
        InjectMode::WhenNeeded => "按需",
    };
    let english = mode.name();
    worded!("{english}", "{chinese}")
}

impl InjectFile {
    /// The reason, or what there is to say about an injected file.
    pub(super) fn remark(&self) -> String {
        let trigger = self.trigger.as_ref().filter(|trigger| **trigger != Trigger::Always).map(Trigger::to_string);
        let given = self
            .given_in_turn
            .filter(|_| self.why.is_none())
            .map(|turn| worded!("sent in turn {turn}", "已在第 {turn} 轮发送"));
        let outdated =
            Some(worded!("as it was at the session's start", "内容为会话开始时的版本")).filter(|_| self.is_outdated);
        let importer =
            self.imported_by.as_ref().map(|importer| worded!("imported by {importer}", "由 {importer} 导入"));
        let reason = self.reason.as_ref().map(Message::to_string);
        [reason, given, trigger, outdated, importer]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(&worded!("; ", "；"))
    }

    pub(super) fn status_name(&self) -> String {
        match self.status {
            FileStatus::Injected => worded!("injected", "已注入"),
            FileStatus::Waiting => worded!("waiting", "等待中"),
            FileStatus::Skipped => worded!("skipped", "已跳过"),
        }
    }
}

/// Writes the paths below a folder from there, wherever they stand in a text.
struct Shortener(Option<String>);

impl Shortener {
    fn new(folder: Option<&Path>) -> Self {
        let folder = folder.filter(|folder| folder.parent().is_some());
        Self(folder.map(|folder| folder.join("").to_string_lossy().into_owned()))
    }

    fn shorten(&self, text: &str) -> String {
        self.0.as_ref().map_or_else(|| text.to_owned(), |prefix| text.replace(prefix, ""))
    }

    fn warnings(&self, page: &mut Page, warnings: &[Message]) {
        page.warnings(warnings.iter().map(|warning| self.shorten(&warning.to_string())));
    }

    /// `numbers` follow the file's status.
    fn row(&self, file: &InjectFile, numbers: &[u64], layout: Layout) -> Row {
        let style = match file.status {
            _ if file.is_fault => BAD,
            FileStatus::Injected => GOOD,
            FileStatus::Waiting => PLAIN,
            FileStatus::Skipped => FAINT,
        };
        let mut cells =
            vec![cell(self.shorten(&file.path)), cell(mode_name(file.mode)), styled(style, file.status_name())];
        cells.extend(numbers.iter().map(cell));
        let mut remarks: Vec<Cell> = vec![styled(FAINT, self.shorten(&file.remark()))];
        remarks.extend(file.guard.iter().flat_map(|guard| guard.remarks(layout)));
        Row { cells, remarks }
    }
}

fn write_folder(page: &mut Page, folder: Option<&Path>) {
    if let Some(folder) = folder.map(Path::display) {
        page.line(STRONG, message!("In {folder}:", "在 {folder} 中："));
    }
}

impl ConversationReport {
    /// The text of `/injected`.
    pub fn write(&self, page: &mut Page, folder: Option<&Path>) {
        let short = Shortener::new(folder);
        let Self { given, next, others, .. } = self;
        let carried = |files: &[CarriedFile], status: &str| {
            let mut rows =
                vec![Row::headings(&message!("FILE|MODE|STATUS|~TOKENS|NOTE", "文件|模式|状态|约 token|备注"))];
            for file in files {
                let notes = Message::join(&file.notes).unwrap_or_default().to_string();
                let status = if file.is_withdrawn { &worded!("withdrawn", "已撤回") } else { status };
                let cells =
                    vec![cell(short.shorten(&file.path)), cell(mode_name(file.mode)), cell(status), cell(file.tokens)];
                rows.push(Row { cells, remarks: vec![cell(short.shorten(&notes))] });
            }
            Table { rows, name_column: 0, number_columns: vec![3] }
        };

        write_folder(page, folder);
        if given.files.is_empty() {
            page.line(PLAIN, message!("The model has no file so far.", "模型目前还没有收到任何文件。"));
        } else {
            let summary = message!(
                "The model has these, about {tokens} tokens with every copy and frame:",
                "模型已收到以下文件，连同所有副本和外框约 {tokens} 个 token：",
                tokens = given.tokens
            );
            page.line(PLAIN, summary);
            page.table(carried(&given.files, &worded!("injected", "已注入")));
        }
        if !next.files.is_empty() {
            let count = next.files.iter().filter(|file| file.copies > 0).count();
            let summary = message!(
                "Predicted for the next message: {count} injected, about {tokens} tokens.",
                "预计下一条消息：注入 {count} 个文件，约 {tokens} 个 token。",
                tokens = next.tokens
            );
            page.gap();
            page.line(PLAIN, summary);
            page.table(carried(&next.files, &worded!("due", "待发送")));
        }
        if !others.is_empty() {
            let mut rows = vec![Row::headings(&message!("FILE|MODE|STATUS|REASON", "文件|模式|状态|原因"))];
            rows.extend(others.iter().map(|file| short.row(file, &[], page.layout)));
            page.gap();
            page.line(PLAIN, message!("Not given:", "未发送："));
            page.table(Table { rows, name_column: 0, number_columns: Vec::new() });
        }
        page.gap();
        short.warnings(page, &self.warnings);
    }
}

impl InjectReport {
    /// Paths below `folder` are shown from there.
    pub fn write(&self, page: &mut Page, folder: Option<&Path>) {
        let short = Shortener::new(folder);
        if self.files.is_empty() {
            page.line(PLAIN, message!("No file is listed.", "没有列出任何文件。"));
        } else {
            write_folder(page, folder);
            page.line(PLAIN, self.summary());
        }
        for file in self.instruction_files.iter().filter(|file| !file.is_listed) {
            let (path, tokens) = (short.shorten(&file.path), file.tokens);
            let line = message!(
                "dsh also loads {path} itself, about {tokens} tokens.",
                "dsh 还会自行加载 {path}，约 {tokens} 个 token。"
            );
            page.line(PLAIN, line);
        }
        page.gap();
        self.write_files(page, &short);
        page.gap();
        short.warnings(page, &self.warnings);
    }

    fn summary(&self) -> Message {
        let [injected, waiting, skipped] = [FileStatus::Injected, FileStatus::Waiting, FileStatus::Skipped]
            .map(|status| self.files.iter().filter(|file| file.status == status).count());
        message!(
            "Files: {injected} injected, {waiting} waiting, {skipped} skipped. Every request carries about {total} tokens, with frames and paths, and each further turn adds about {added}.",
            "注入 {injected} 个文件，{waiting} 个等待中，{skipped} 个已跳过。连同外框和路径，每次请求约带有 {total} 个 token，此后每轮约增加 {added} 个。",
            total = self.costs.total,
            added = self.costs.every_round + self.costs.reminder
        )
    }

    fn write_files(&self, page: &mut Page, short: &Shortener) {
        let layout = page.layout;
        let needs_attention =
            |file: &InjectFile| file.status == FileStatus::Injected || file.is_fault || file.guard.is_some();
        let (shown, hidden): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|file| layout.lists_all(self.files.len()) || needs_attention(file));
        if !shown.is_empty() {
            let (headings, first_number) = if layout.is_verbose {
                (message!("FILE|MODE|STATUS|BYTES|~TOKENS|REASON", "文件|模式|状态|字节|约 token|原因"), 0)
            } else {
                (message!("FILE|MODE|STATUS|~TOKENS|REASON", "文件|模式|状态|约 token|原因"), 1)
            };
            let mut rows = vec![Row::headings(&headings)];
            rows.extend(shown.iter().map(|file| short.row(file, &[file.bytes, file.tokens][first_number..], layout)));
            page.table(Table { rows, name_column: 0, number_columns: vec![3, 4] });
        }
        if !hidden.is_empty() {
            let count = hidden.len();
            page.line(FAINT, message!("--verbose lists {count} more.", "--verbose 会列出其余 {count} 个。"));
        }
    }

    /// Each text that is sent, under a heading.
    pub fn write_texts(&self, page: &mut Page) {
        let texts = [
            ("system prompt section", &self.system),
            ("appended", &self.append),
            ("reminder", &self.reminder),
            ("loaded by dsh", &self.instructions),
        ];
        for (title, text) in texts {
            let Some(text) = text else { continue };
            page.gap();
            page.line(STRONG, format_args!("--- {title} ---"));
            page.exact(text);
        }
    }
}
