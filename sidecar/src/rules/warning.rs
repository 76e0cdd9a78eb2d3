//! What is doubtful about a rule file that still loads.

use crate::{files::header::HeaderError, message, message::Message, pattern::BadPattern};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WarningKind {
    HiddenHeader,
    SecondHeader,
    HeaderOutsideRules,
    QuotedFlag,
    OtherToolsKey,
    UnknownKey,
    EmptyKey,
    BadPattern,
    /// Part of a guard cannot be evaluated.
    BadGuard,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RuleWarning {
    pub kind: WarningKind,
    pub line: Option<usize>,
    pub problem: Message,
    pub remedy: Message,
}

impl fmt::Display for RuleWarning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.message().fmt(out)
    }
}

impl RuleWarning {
    /// The line, the problem and the remedy as one sentence.
    pub fn message(&self) -> Message {
        let Self { problem, remedy, .. } = self;
        match self.line {
            Some(line) => message!("line {line}: {problem}; {remedy}", "第 {line} 行：{problem}；{remedy}"),
            None => message!("{problem}; {remedy}", "{problem}；{remedy}"),
        }
    }

    fn new(kind: WarningKind, line: usize, problem: Message, remedy: Message) -> Self {
        Self { kind, line: Some(line), problem, remedy }
    }

    pub(super) fn hidden_header() -> Self {
        Self::new(
            WarningKind::HiddenHeader,
            1,
            message!(
                "a comment stands before the header, which hides the header from other tools",
                "文件头前面有注释，其他工具会因此看不到文件头"
            ),
            message!("move the comment below the header", "请把注释移到文件头之后"),
        )
    }

    pub(super) fn late_header(line: usize) -> Self {
        Self::new(
            WarningKind::HiddenHeader,
            line,
            message!(
                "this guard holds, but its header is sent as text and does not say when the rule is sent",
                "此守卫有效，但它的文件头会被当作正文发送，也不能决定规则何时发送"
            ),
            message!(
                "start the file with the header, between two lines of `---`",
                "请把文件头放在文件开头的两行 `---` 之间"
            ),
        )
    }

    pub(super) fn second_header(line: usize, key: &str) -> Self {
        Self::new(
            WarningKind::SecondHeader,
            line,
            message!(
                "a second header, with `{key}`, is read as part of the text",
                "第二个文件头（含 `{key}`）会被当作正文"
            ),
            message!("move its keys into the first header", "请把其中的键移到第一个文件头"),
        )
    }

    pub(super) fn header_outside_rules(line: usize, key: &str) -> Self {
        Self::new(
            WarningKind::HeaderOutsideRules,
            line,
            message!(
                "sent whole, with `{key}` in its header: headers count only in rule folders",
                "整个文件都会发送，文件头中的 `{key}` 不起作用：文件头只在规则文件夹中生效"
            ),
            message!("move the file to .dsh/rules", "请把文件移到 .dsh/rules"),
        )
    }

    pub(super) fn quoted_flag(line: usize) -> Self {
        Self::new(
            WarningKind::QuotedFlag,
            line,
            message!(
                "`alwaysApply` is in quotes, which Cursor itself may take for false",
                "`alwaysApply` 的值带引号，Cursor 自身可能将其视为 false"
            ),
            message!("remove the quotes", "请去掉引号"),
        )
    }

    pub(super) fn other_tools_key(line: usize, key: &str, own: &str) -> Self {
        Self::new(
            WarningKind::OtherToolsKey,
            line,
            message!(
                "`{key}` is read as `{own}`, the key of this folder's tool",
                "`{key}` 被当作 `{own}`（此文件夹所属工具使用的键）"
            ),
            message!("rename it to `{own}`", "请改名为 `{own}`"),
        )
    }

    pub(super) fn unknown_key(line: usize, key: &str, meant: Option<&str>) -> Self {
        let remedy = match meant {
            Some(meant) => message!("did you mean `{meant}`?", "是否想写 `{meant}`？"),
            None => message!("it has no effect here, so remove it", "它在这里不起作用，请删除"),
        };
        Self::new(WarningKind::UnknownKey, line, message!("unknown key `{key}`", "未知的键 `{key}`"), remedy)
    }

    pub(super) fn empty_key(line: usize, key: &str) -> Self {
        Self::new(
            WarningKind::EmptyKey,
            line,
            message!("`{key}` has no value, and so no effect", "`{key}` 没有值，因此不起作用"),
            message!(
                "give it one, in quotes if it starts with `#`, or remove it",
                "请填写它的值（以 `#` 开头时要加引号），或将其删除"
            ),
        )
    }

    pub(super) fn bad_pattern(line: usize, bad: &BadPattern) -> Self {
        let remedy = message!("correct it; the other patterns still apply", "请改正；其余模式仍然有效");
        Self::new(WarningKind::BadPattern, line, bad.message(), remedy)
    }

    pub(super) fn bad_examples(error: &HeaderError) -> Self {
        let remedy =
            message!("correct it; until then, these examples are not tested", "请改正；在此之前不会测试这些示例");
        Self::new(WarningKind::BadPattern, error.line, error.problem.clone(), remedy)
    }

    pub(super) fn bad_guard(error: &HeaderError) -> Self {
        let remedy = message!(
            "correct it; until then, the calls that it could refuse ask you first",
            "请改正；在此之前，它可能拒绝的调用都会先询问你"
        );
        Self::new(WarningKind::BadGuard, error.line, error.problem.clone(), remedy)
    }
}
