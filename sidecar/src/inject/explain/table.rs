//! A report as text, for a terminal and for the chat. It is in the current language: see [`Message::compose`].

use super::{ConversationReport, FileStatus, InjectFile, InjectReport, conversation::CarriedFile};
use crate::{inject::situation::Trigger, message, message::Message, rules::config::InjectMode, worded};
use std::path::Path;
use unicode_width::UnicodeWidthStr;

/// Escapes control characters, so that a file's name cannot move the cursor or start a new line.
pub fn printable(text: &str) -> String {
    text.chars().flat_map(|c| if c.is_control() { c.escape_default().collect() } else { vec![c] }).collect()
}

/// Lines up rows of cells. The columns in `numeric` are set to the right.
pub fn columns(rows: &[Vec<String>], numeric: &[usize]) -> String {
    /// A longer cell shifts the rest of its own row, instead of widening the column.
    const MAX_WIDTH: usize = 60;
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let width =
        |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width().min(MAX_WIDTH)).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let gap = " ".repeat(width.saturating_sub(cell.width()));
            if numeric.contains(&column) { gap + cell } else { format!("{cell}{gap}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A table's first row, from its cells with `|` between them.
pub fn headings(cells: Message) -> Vec<String> {
    cells.to_string().split('|').map(String::from).collect()
}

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

    fn warning_lines(&self, warnings: &[Message]) -> impl Iterator<Item = String> {
        warnings.iter().map(|warning| Message::warning(printable(&self.shorten(&warning.to_string()))).to_string())
    }
}

fn folder_line(folder: Option<&Path>) -> Option<String> {
    let folder = printable(&folder?.to_string_lossy());
    Some(worded!("In {folder}:", "在 {folder} 中："))
}

fn cells<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(String::from).to_vec()
}

impl ConversationReport {
    /// The text of `/injected`.
    pub fn table(&self, folder: Option<&Path>) -> String {
        let short = Shortener::new(folder);
        let Self { given, next, others, .. } = self;
        let carried = |files: &[CarriedFile], status: &str| {
            let mut rows = vec![headings(message!("FILE|MODE|STATUS|~TOKENS|NOTE", "文件|模式|状态|约 token|备注"))];
            for file in files {
                let notes = file.notes.iter().map(Message::to_string).collect::<Vec<_>>().join(&worded!("; ", "；"));
                let status = if file.is_withdrawn { &worded!("withdrawn", "已撤回") } else { status };
                let (path, tokens) = (short.shorten(&file.path), file.tokens.to_string());
                rows.push(cells([&path, &mode_name(file.mode), status, &tokens, &short.shorten(&notes)]));
            }
            columns(&rows, &[3])
        };

        let mut lines = Vec::from_iter(folder_line(folder));
        if given.files.is_empty() {
            lines.push(worded!("The model has no file so far.", "模型目前还没有收到任何文件。"));
        } else {
            lines.push(worded!(
                "The model has these, about {tokens} tokens with every copy and frame:",
                "模型已收到以下文件，连同所有副本和外框约 {tokens} 个 token：",
                tokens = given.tokens
            ));
            lines.push(carried(&given.files, &worded!("injected", "已注入")));
        }
        if !next.files.is_empty() {
            let count = next.files.iter().filter(|file| file.copies > 0).count();
            lines.push(worded!(
                "\nPredicted for the next message: {count} injected, about {tokens} tokens.",
                "\n预计下一条消息：注入 {count} 个文件，约 {tokens} 个 token。",
                tokens = next.tokens
            ));
            lines.push(carried(&next.files, &worded!("due", "待发送")));
        }
        if !others.is_empty() {
            let mut rows = vec![headings(message!("FILE|MODE|STATUS|REASON", "文件|模式|状态|原因"))];
            for file in others {
                let (path, remark) = (short.shorten(&file.path), short.shorten(&file.remark()));
                rows.push(cells([&path, &mode_name(file.mode), &file.status_name(), &remark]));
            }
            lines.push(worded!("\nNot given:\n{table}", "\n未发送：\n{table}", table = columns(&rows, &[])));
        }
        lines.push(String::new());
        lines.extend(short.warning_lines(&self.warnings));
        lines.join("\n")
    }
}

impl InjectReport {
    /// Paths below `folder` are shown from there.
    pub fn table(&self, folder: Option<&Path>) -> String {
        let short = Shortener::new(folder);
        let mut lines = Vec::new();
        if self.files.is_empty() {
            lines.push(worded!("No file is listed.", "没有列出任何文件。"));
        } else {
            lines.extend(folder_line(folder));
            lines.push(columns(&self.rows(&short), &[3, 4]));
            lines.push(worded!(
                "Tokens are estimates. Every request carries those {total}, and each further turn adds about {added}.",
                "token 数为估计值。每次请求都带有这 {total} 个，此后每轮约增加 {added} 个。",
                total = self.costs.total,
                added = self.costs.every_round + self.costs.reminder
            ));
        }
        let dsh_own = self.instruction_files.iter().filter(|file| !file.is_listed);
        lines.extend(dsh_own.map(|file| {
            let (path, tokens) = (printable(&short.shorten(&file.path)), file.tokens);
            worded!(
                "dsh also loads {path} itself, about {tokens} tokens.",
                "dsh 还会自行加载 {path}，约 {tokens} 个 token。"
            )
        }));
        lines.extend(short.warning_lines(&self.warnings));
        lines.join("\n")
    }

    fn rows(&self, short: &Shortener) -> Vec<Vec<String>> {
        let mut rows =
            vec![headings(message!("FILE|MODE|STATUS|BYTES|~TOKENS|REASON", "文件|模式|状态|字节|约 token|原因"))];
        for file in &self.files {
            let (path, remark) = (short.shorten(&file.path), short.shorten(&file.remark()));
            let (bytes, tokens) = (file.bytes.to_string(), file.tokens.to_string());
            rows.push(cells([&path, &mode_name(file.mode), &file.status_name(), &bytes, &tokens, &remark]));
        }
        let having = |status| self.files.iter().filter(move |file| file.status == status);
        let bytes: u64 = having(FileStatus::Injected).map(|file| file.bytes).sum();
        let [injected, waiting, skipped] =
            [FileStatus::Injected, FileStatus::Waiting, FileStatus::Skipped].map(|status| having(status).count());
        let count = worded!("{injected} injected", "注入 {injected} 个");
        let remark = worded!(
            "with frames and paths; {waiting} waiting, {skipped} skipped",
            "含外框和路径；{waiting} 个等待中，{skipped} 个已跳过"
        );
        rows.push(cells([
            &worded!("Total", "合计"),
            "",
            &count,
            &bytes.to_string(),
            &self.costs.total.to_string(),
            &remark,
        ]));
        rows
    }

    /// Each text that is sent, under a heading.
    pub fn texts(&self) -> String {
        let texts = [
            ("system prompt section", &self.system),
            ("appended", &self.append),
            ("reminder", &self.reminder),
            ("loaded by dsh", &self.instructions),
        ];
        let section = |(title, text): (&str, &Option<String>)| Some(format!("\n\n--- {title} ---\n{}", text.as_ref()?));
        texts.into_iter().filter_map(section).collect()
    }
}
