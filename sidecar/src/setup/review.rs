//! What the user reads before and after trusting a program.

use super::{
    ReportChannel,
    list::{ReviewedProgram, SetupItem},
};
use crate::{
    layout::{FAINT, PLAIN, Page, STRONG, WARNING},
    message,
    message::Message,
    secrets,
};

/// Nothing is written for no programs.
pub(super) fn write(
    page: &mut Page,
    channel: ReportChannel,
    heading: &Message,
    programs: &[(&SetupItem, &ReviewedProgram)],
) {
    if programs.is_empty() {
        return;
    }
    page.gap();
    page.line(STRONG, heading);
    for (item, program) in programs {
        page.indented(2, STRONG, &item.id);
        write_program(page, channel, program);
    }
    let limit = message!(
        "Trust covers these commands and scripts. It does not cover files that they reach indirectly, as `npm test` does.",
        "信任涵盖这些命令和脚本，但不涵盖它们间接用到的文件（例如 `npm test` 运行的文件）。"
    );
    page.line(FAINT, limit);
}

fn write_program(
    page: &mut Page,
    channel: ReportChannel,
    ReviewedProgram { program, difference, script_texts, .. }: &ReviewedProgram,
) {
    let mut hides_part = false;
    let mut shown = |text: &str| {
        let shown = if channel == ReportChannel::Chat { secrets::redact_definition(text) } else { text.into() };
        hides_part |= shown != text;
        shown.into_owned()
    };
    let definition = shown(&program.definition);
    // No string of JSON holds a line break, so joining its lines changes nothing that runs.
    if !page.layout.is_verbose && serde_json::from_str::<serde::de::IgnoredAny>(&program.definition).is_ok() {
        page.code(4, &definition.lines().map(str::trim).collect::<Vec<_>>().join(" "));
    } else {
        page.code(4, &definition);
    }
    for script in script_texts {
        page.indented(4, PLAIN, message!("- executes {name}", "- 会执行 {name}", name = script.name));
        if page.layout.is_verbose {
            page.code(6, &shown(&script.content));
        }
    }
    if let Some(address) = program.address.as_deref().map(&mut shown) {
        page.indented(
            4,
            WARNING,
            message!("- sends what the agent does to {address}", "- 会把代理的操作发送到 {address}"),
        );
    }
    if !program.secrets.is_empty() {
        let names = program.secrets.join(", ");
        page.indented(4, WARNING, message!("- is given your {names}", "- 会得到你的 {names}"));
    }
    if program.outside_sandbox {
        let warning =
            message!("- runs outside dsh's sandbox, with all your rights", "- 在 dsh 的沙箱之外运行，拥有你的全部权限");
        page.indented(4, WARNING, warning);
    }
    if let Some(difference) = difference {
        page.indented(4, WARNING, message!("- changed since you trusted it:", "- 在你信任之后有过改动："));
        page.diff(6, &shown(difference));
    }
    if hides_part {
        let note = message!(
            "- what could be a secret is hidden here; the Project tab and `dsh-sidecar project` show all",
            "- 可能是机密的内容已在此隐藏；“项目”标签页和 `dsh-sidecar project` 会完整显示"
        );
        page.indented(4, PLAIN, note);
    }
}
