//! The list in words, for a terminal and for the chat.

use super::{
    Choice, ProjectListResult,
    list::{ReviewedProgram, SetupItem},
};
use crate::{
    inject::explain::{columns, headings, printable},
    message,
    message::Message,
    project::{Item, Kind, Scope, Status, Trust},
    secrets, worded,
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReportChannel {
    /// dsh logs and uploads the report, so a program's secrets are hidden.
    Chat,
    /// A program is shown exactly as it would run.
    Terminal,
}

impl ProjectListResult {
    /// `choice` is the one that the reader just made. In the current language.
    pub fn report(&self, channel: ReportChannel, choice: Option<&Choice>) -> String {
        let command = if channel == ReportChannel::Chat { "/project" } else { "dsh-sidecar project" };
        let mut sections = vec![self.heading()];
        sections.extend(self.problem.iter().map(Message::to_string));
        sections.push(if self.items.is_empty() {
            worded!("No agent setup was found.", "没有找到代理配置。")
        } else {
            self.table()
        });

        let waiting = self.programs(channel, |_, program| !program.program.may_run());
        let granted = self.programs(channel, |item, program| {
            let is_covered = match choice {
                Some(Choice::Trust { .. }) => true,
                Some(Choice::AddPlugin { .. }) => item.origin.scope == Scope::Plugin,
                _ => false,
            };
            is_covered && program.program.trust == Trust::Given
        });
        let limit = message!(
            "Trust covers these commands and scripts. It does not cover files that they reach indirectly, as `npm test` does.",
            "信任涵盖这些命令和脚本，但不涵盖它们间接用到的文件（例如 `npm test` 运行的文件）。"
        );
        if !granted.is_empty() {
            let heading = message!("These are trusted, until they change:", "以下程序已受信任，直到它们发生改动：");
            sections.push(format!("{heading}\n{granted}\n{limit}"));
        }
        if !waiting.is_empty() {
            let heading =
                message!("These run only after `{command} trust`:", "以下程序在 `{command} trust` 之后才会运行：");
            sections.push(format!("{heading}\n{waiting}\n{limit}"));
        }
        let has_unused =
            |scope| self.items.iter().any(|item| item.status == Status::Unused && item.origin.scope == scope);
        if has_unused(Scope::Project) {
            let offer = self.offer.as_ref().map(|offer| worded!(" ({offer})", "（{offer}）")).unwrap_or_default();
            sections.push(worded!(
                "`{command} use` loads this project's unused setup{offer}, except what runs a program.",
                "`{command} use` 会加载此项目尚未启用的配置{offer}，会运行程序的除外。"
            ));
        }
        if has_unused(Scope::Personal) {
            sections.push(worded!(
                "`{command} use --personal` loads your own, in every project.",
                "`{command} use --personal` 会在所有项目中加载你的个人配置。"
            ));
        }
        sections.join("\n\n")
    }

    fn heading(&self) -> String {
        let state = match (self.used, self.trusted) {
            (true, true) => message!("in use and trusted", "已启用并受信任"),
            (true, false) => message!("in use", "已启用"),
            (false, _) => message!("not in use", "未启用"),
        };
        let mut heading = match &self.root {
            Some(root) => {
                worded!("Project {root}: {state}", "项目 {root}：{state}", root = printable(&root.to_string_lossy()))
            }
            None => worded!(
                "This folder is not a project, so only personal setup applies.",
                "此文件夹不是项目，因此只有个人配置生效。"
            ),
        };
        for plugin in &self.plugins {
            heading += &worded!("\nPlugin {folder}", "\n插件 {folder}", folder = printable(&plugin.to_string_lossy()));
        }
        heading
    }

    fn table(&self) -> String {
        let mut rows = vec![headings(message!("KIND|STATUS|~TOKENS|ITEM|", "类型|状态|约 token|条目|"))];
        for item in &self.items {
            let status = status_word(item.status).to_string();
            let tokens = if item.tokens == 0 { "-".into() } else { item.tokens.to_string() };
            // "unused" says it all, and would be repeated on every line.
            let reason = if item.status == Status::Unused { String::new() } else { item.reason.to_string() };
            rows.push(vec![kind_word(item.kind).to_string(), status, tokens, item.title(), reason]);
        }
        columns(&rows, &[2])
    }

    fn programs(&self, channel: ReportChannel, is_wanted: impl Fn(&SetupItem, &ReviewedProgram) -> bool) -> String {
        let mut lines = Vec::new();
        for item in &self.items {
            for ReviewedProgram { program, difference } in
                item.programs.iter().filter(|program| is_wanted(item, program))
            {
                lines.push(format!("  {}", item.title()));
                let mut hides_part = false;
                let mut shown = |text: &str| {
                    let shown =
                        if channel == ReportChannel::Chat { secrets::redact_definition(text) } else { text.into() };
                    hides_part |= shown != text;
                    shown.into_owned()
                };
                let (definition, difference) = (shown(&program.definition), difference.as_deref().map(shown));
                lines.extend(definition.lines().map(|line| format!("    {line}")));
                if !program.scripts.is_empty() {
                    lines.push(worded!(
                        "    - executes {scripts}",
                        "    - 会执行 {scripts}",
                        scripts = program.scripts.join(", ")
                    ));
                }
                if !program.secrets.is_empty() {
                    lines.push(worded!(
                        "    - is given your {names}",
                        "    - 会得到你的 {names}",
                        names = program.secrets.join(", ")
                    ));
                }
                if program.outside_sandbox {
                    lines.push(worded!(
                        "    - runs outside dsh's sandbox, with all your rights",
                        "    - 在 dsh 的沙箱之外运行，拥有你的全部权限"
                    ));
                }
                if let Some(difference) = difference {
                    lines.push(worded!("    - changed since you trusted it:", "    - 在你信任之后有过改动："));
                    lines.extend(difference.lines().map(|line| format!("      {line}")));
                }
                if hides_part {
                    lines.push(worded!(
                        "    - what could be a secret is hidden here; the Project tab and `dsh-sidecar project` show all",
                        "    - 可能是机密的内容已在此隐藏；“项目”标签页和 `dsh-sidecar project` 会完整显示"
                    ));
                }
            }
        }
        lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
    }
}

impl SetupItem {
    fn title(&self) -> String {
        match &self.name {
            Some(name) => format!("{} ({name})", self.short_path),
            None => self.short_path.clone(),
        }
    }
}
