//! The list in words, for a terminal and for the chat.

use super::{
    Choice, ProjectListResult,
    list::{ReviewedProgram, SetupItem},
    review,
};
use crate::{
    layout::{BAD, Cell, FAINT, GOOD, Layout, PLAIN, Page, Row, STRONG, Table, WARNING, cell, styled},
    message,
    message::Message,
    project::{Item, Kind, Scope, Status, Trust},
    worded,
};

/// "23 rules, 3 commands, 2 servers; about 4,000 tokens"
pub(super) fn summary(items: &[&Item]) -> Message {
    let count = |kind| items.iter().filter(|item| item.kind == kind).count();
    let counts: Vec<Message> =
        Kind::ALL.into_iter().filter(|&kind| count(kind) > 0).map(|kind| counted(kind, count(kind))).collect();
    let counts = Message::new(
        || counts.iter().map(Message::to_string).collect::<Vec<_>>().join(", "),
        || counts.iter().map(Message::to_string).collect::<Vec<_>>().join("、"),
    );
    match items.iter().map(|item| item.tokens).sum() {
        0 => counts,
        tokens => {
            message!("{counts}; about {tokens} tokens", "{counts}；约 {tokens} 个 token", tokens = rounded(tokens))
        }
    }
}

fn counted(kind: Kind, count: usize) -> Message {
    let (english, chinese) = match kind {
        Kind::Rule => ("rule", "条规则"),
        Kind::Instructions => ("instruction file", "个指令文件"),
        Kind::Command => ("command", "个命令"),
        Kind::Skill => ("skill", "个技能"),
        Kind::Agent => ("agent", "个代理"),
        Kind::Hooks => ("hook", "个钩子"),
        Kind::Mcp => ("server", "个服务器"),
        Kind::Permissions => ("permission list", "份权限列表"),
        Kind::Settings => ("setting", "项设置"),
    };
    let plural = if count == 1 { "" } else { "s" };
    message!("{count} {english}{plural}", "{count} {chinese}")
}

fn kind_word(kind: Kind) -> Message {
    let chinese = match kind {
        Kind::Rule => "规则",
        Kind::Instructions => "指令",
        Kind::Command => "命令",
        Kind::Skill => "技能",
        Kind::Agent => "代理",
        Kind::Hooks => "钩子",
        Kind::Mcp => "MCP",
        Kind::Permissions => "权限",
        Kind::Settings => "设置",
    };
    Message::new(|| kind.word(), || chinese.into())
}

fn status_word(status: Status) -> Message {
    match status {
        Status::Active => message!("active", "生效中"),
        Status::Unused => message!("unused", "未启用"),
        Status::Untrusted => message!("untrusted", "未信任"),
        Status::Excluded => message!("excluded", "已排除"),
        Status::Unsupported => message!("unsupported", "不支持"),
        Status::Broken => message!("broken", "已损坏"),
    }
}

/// To two significant digits, with a comma between thousands: an estimate should not look exact.
fn rounded(number: u64) -> String {
    let unit = 10u64.pow(number.ilog10().saturating_sub(1));
    let mut digits = ((number + unit / 2) / unit * unit).to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

fn status_cell(status: Status) -> Cell {
    let style = match status {
        Status::Active => GOOD,
        Status::Untrusted => WARNING,
        Status::Broken => BAD,
        Status::Unused | Status::Excluded | Status::Unsupported => FAINT,
    };
    styled(style, status_word(status))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReportChannel {
    /// dsh logs and uploads the report, so a program's secrets are hidden.
    Chat,
    /// A program is shown exactly as it would run.
    Terminal,
}

impl ProjectListResult {
    /// `choice` is the one that the reader just made. In the current language.
    pub fn report(&self, layout: Layout, channel: ReportChannel, choice: Option<&Choice>) -> String {
        let command = if channel == ReportChannel::Chat { "/project" } else { "dsh-sidecar project" };
        let mut page = layout.page();
        let waiting = self.programs(|_, program| !program.program.may_run());
        let is_brief = choice.is_some() && !layout.is_verbose;
        if is_brief {
            page.line(PLAIN, self.answer(command, waiting.len()));
        } else {
            page.line(STRONG, self.heading());
            page.line(PLAIN, self.counts());
            self.write_list(&mut page, command);
        }

        let granted = self.programs(|item, program| {
            let is_covered = match choice {
                Some(Choice::Trust { only, .. }) => only.is_empty() || only.iter().any(|name| item.is_called(name)),
                Some(Choice::AddPlugin { .. }) => item.origin.scope == Scope::Plugin,
                _ => false,
            };
            is_covered && program.program.trust == Trust::Given
        });
        let heading = message!("These are trusted, until they change:", "以下程序已受信任，直到它们发生改动：");
        review::write(&mut page, channel, &heading, &granted);
        if !is_brief {
            let heading = message!(
                "These run only after `{command} trust`, or singly after `trust --only ITEM`:",
                "以下程序在 `{command} trust` 之后才会运行，也可用 `trust --only 条目` 单独信任："
            );
            review::write(&mut page, channel, &heading, &waiting);
            self.write_next_steps(&mut page, command);
        }
        page.finish()
    }

    /// The one line that follows a choice.
    fn answer(&self, command: &str, waiting: usize) -> String {
        let (heading, counts) = (self.heading(), self.counts());
        let rest = match waiting {
            0 => worded!("`{command}` lists them.", "可用 `{command}` 查看。"),
            _ => worded!(
                "Programs that wait for your trust: {waiting}; `{command}` shows them.",
                "有 {waiting} 个程序等待你的信任，可用 `{command}` 查看。"
            ),
        };
        let rest = if self.items.is_empty() { "" } else { &rest };
        worded!("{heading}. {counts} {rest}", "{heading}。{counts}{rest}")
    }

    fn heading(&self) -> String {
        let state = match (self.used, self.trusted) {
            (true, true) => message!("in use and trusted", "已启用并受信任"),
            (true, false) => message!("in use", "已启用"),
            (false, _) => message!("not in use", "未启用"),
        };
        match &self.root {
            Some(root) => worded!("Project {root}: {state}", "项目 {root}：{state}", root = root.display()),
            None => worded!(
                "This folder is not a project, so only personal setup applies",
                "此文件夹不是项目，因此只有个人配置生效"
            ),
        }
    }

    /// "Items: 3 active, 1 broken. With a guard: 2."
    fn counts(&self) -> String {
        use Status::{Active, Broken, Excluded, Unsupported, Untrusted, Unused};
        if self.items.is_empty() {
            return worded!("No agent setup was found.", "没有找到代理配置。");
        }
        let counts = [Active, Unused, Untrusted, Broken, Excluded, Unsupported].into_iter().filter_map(|status| {
            let (count, word) = (self.items.iter().filter(|item| item.status == status).count(), status_word(status));
            (count > 0).then(|| worded!("{count} {word}", "{count} 个{word}"))
        });
        let counts = counts.collect::<Vec<_>>().join(&worded!(", ", "，"));
        match self.items.iter().filter(|item| item.guard.is_some()).count() {
            0 => worded!("Items: {counts}.", "条目：{counts}。"),
            guards => worded!("Items: {counts}. With a guard: {guards}.", "条目：{counts}。其中 {guards} 个带有守卫。"),
        }
    }

    fn write_list(&self, page: &mut Page, command: &str) {
        for plugin in &self.plugins {
            page.line(PLAIN, message!("Plugin {folder}", "插件 {folder}", folder = plugin.display()));
        }
        self.problem.iter().for_each(|problem| page.line(BAD, problem));
        page.gap();

        let layout = page.layout;
        let needs_attention =
            |item: &SetupItem| item.status == Status::Broken || item.guard.is_some() || item.waits_for_trust();
        let (shown, hidden): (Vec<_>, Vec<_>) =
            self.items.iter().partition(|item| layout.lists_all(self.items.len()) || needs_attention(item));
        if !shown.is_empty() {
            let (headings, name_column, number_columns) = if layout.is_verbose {
                (message!("KIND|STATUS|~TOKENS|ITEM|", "类型|状态|约 token|条目|"), 3, vec![2])
            } else {
                (message!("KIND|STATUS|ITEM|", "类型|状态|条目|"), 2, Vec::new())
            };
            let rows =
                [Row::headings(&headings)].into_iter().chain(shown.iter().map(|item| item.row(layout))).collect();
            page.table(Table { rows, name_column, number_columns });
        }
        if !hidden.is_empty() {
            let count = hidden.len();
            page.line(
                FAINT,
                message!("`{command} --verbose` lists {count} more.", "`{command} --verbose` 会列出其余 {count} 个。"),
            );
        }
    }

    fn write_next_steps(&self, page: &mut Page, command: &str) {
        page.gap();
        let has_unused =
            |scope| self.items.iter().any(|item| item.status == Status::Unused && item.origin.scope == scope);
        if has_unused(Scope::Project) {
            let offer = self.offer.as_ref().map(|offer| worded!(" ({offer})", "（{offer}）")).unwrap_or_default();
            let step = message!(
                "`{command} use` loads this project's unused setup{offer}, except what runs a program.",
                "`{command} use` 会加载此项目尚未启用的配置{offer}，会运行程序的除外。"
            );
            page.line(PLAIN, step);
        }
        if has_unused(Scope::Personal) {
            let step = message!(
                "`{command} use --personal` loads your own, in every project.",
                "`{command} use --personal` 会在所有项目中加载你的个人配置。"
            );
            page.line(PLAIN, step);
        }
        let has_scripts = |item: &SetupItem| item.programs.iter().any(|program| !program.script_texts.is_empty());
        if !page.layout.is_verbose && self.items.iter().any(|item| item.waits_for_trust() && has_scripts(item)) {
            page.line(
                PLAIN,
                message!("`{command} --verbose` shows the scripts.", "`{command} --verbose` 会显示脚本内容。"),
            );
        }
    }

    fn programs(
        &self,
        is_wanted: impl Fn(&SetupItem, &ReviewedProgram) -> bool,
    ) -> Vec<(&SetupItem, &ReviewedProgram)> {
        let all = self.items.iter().flat_map(|item| item.programs.iter().map(move |program| (item, program)));
        all.filter(|(item, program)| is_wanted(item, program)).collect()
    }
}

impl SetupItem {
    fn row(&self, layout: Layout) -> Row {
        let mut cells = vec![cell(kind_word(self.kind)), status_cell(self.status)];
        if layout.is_verbose {
            cells.push(if self.tokens == 0 { cell("-") } else { cell(self.tokens) });
        }
        cells.push(cell(self.title()));
        let has_reason = match self.status {
            // The word says it all, and the reason would be repeated on every line.
            Status::Unused => false,
            Status::Active | Status::Untrusted => layout.is_verbose,
            Status::Excluded | Status::Unsupported | Status::Broken => true,
        };
        let mut remarks = Vec::from_iter(has_reason.then(|| styled(FAINT, &self.reason)));
        remarks.extend(self.guard.iter().flat_map(|guard| guard.remarks(layout)));
        Row { cells, remarks }
    }
}
