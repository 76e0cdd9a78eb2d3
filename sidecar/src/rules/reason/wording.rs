//! The sentence for each reason: the same in a terminal, in the chat and on the page.

use super::{Awaited, Fact, Reason, awaited::joined};
use crate::{
    files::{boundary::Breach, text::Fault},
    message,
    message::Message,
    pattern::BadPattern,
    rules::config::Audience,
};
use std::fmt;

impl Fact {
    fn name(self) -> Message {
        match self {
            Self::Workspace => message!("workspace", "工作区"),
            Self::Model => message!("model", "模型"),
            Self::Preset => message!("preset", "预设"),
            Self::Folder => message!("folder", "起始目录"),
            Self::Branch => message!("git branch", "git 分支"),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.message().fmt(formatter)
    }
}

impl Reason {
    pub fn message(&self) -> Message {
        match self {
            Self::Disabled => message!("disabled", "已关闭"),
            Self::OtherWorkspace { .. } => message!("only for another workspace", "仅用于另一个工作区"),
            Self::Audience { audience: Audience::Main } => message!("only for the main session", "仅发给主会话"),
            Self::Audience { .. } => message!("only for subagents", "仅发给子智能体"),
            Self::UnknownFact { fact } => message!(
                "depends on the session's {fact}, which is unknown here",
                "取决于会话的{fact}，此处无法得知",
                fact = fact.name(),
            ),
            Self::Filtered { fact, actual, wanted } => message!(
                "the session's {fact} is {actual}, which is none of {wanted}",
                "会话的{fact}是 {actual}，不属于 {wanted}",
                fact = fact.name(),
                wanted = wanted.join(", "),
            ),
            Self::PromptOwned { appended: true } => message!(
                "the preset owns the prompt; set everyRoundInMinimal to send it anyway",
                "提示词由预设独占；开启 everyRoundInMinimal 后仍会发送"
            ),
            Self::PromptOwned { appended: false } => message!(
                "the preset owns the prompt, so no system block reaches the model",
                "提示词由预设独占，系统提示词中的文件不会发给模型"
            ),
            Self::NoFolder => {
                message!("a relative path, and the session has no working directory", "相对路径，但会话没有工作目录")
            }

            Self::Missing => Fault::Missing.message(),
            Self::NoMatch => message!("no file matches", "没有匹配的文件"),
            Self::EmptyFolder => {
                message!("the folder has no Markdown or text file", "文件夹中没有 Markdown 或文本文件")
            }
            Self::Unreadable { cause } => Fault::Unreadable { cause: cause.clone() }.message(),
            Self::NotRegular => Fault::NotRegular.message(),
            Self::Empty => message!("empty", "文件为空"),
            &Self::TooLarge { bytes, cap } => {
                message!("{fault} (maxFileBytes)", "{fault}（maxFileBytes）", fault = Fault::TooLarge { bytes, cap })
            }
            Self::OverTotal { left, cap } => message!(
                "too large for the block: earlier files leave {left} bytes of {cap} (maxTotalBytes)",
                "内容块已满：上限 {cap} 字节，靠前的文件只留下 {left} 字节（maxTotalBytes）"
            ),
            Self::Undecodable => Fault::Undecodable.message(),
            Self::Outside { target, project } => {
                Breach::Outside { target: target.clone(), project: project.clone() }.message()
            }
            Self::Secret { target } => Breach::Secret { target: target.clone() }.message(),
            Self::TooManyFiles { limit } => message!(
                "over the limit of {limit} files from one entry; narrow the path",
                "一个条目的文件超过 {limit} 个，请缩小路径范围"
            ),
            Self::TooManyNames { limit } => message!(
                "over the limit of {limit} names walked for one entry; narrow the path",
                "一个条目需要查找的名称超过 {limit} 个，请缩小路径范围"
            ),
            Self::TooDeep { limit } => message!("over the limit of {limit} imports deep", "导入超过 {limit} 层"),
            Self::BadGlob { glob, problem } => {
                message!("the glob `{glob}` is not understood: {problem}", "无法理解通配符 `{glob}`：{problem}")
            }
            Self::BadHeader { line, problem } => {
                message!("header not understood, line {line}: {problem}", "无法理解文件头第 {line} 行：{problem}")
            }
            Self::NotARule { ending } => message!(
                "only {ending} files in this folder are rules; rename it",
                "此文件夹中只有 {ending} 文件才是规则，请重命名"
            ),

            Self::OtherKind { kind } => {
                message!("not a rule: its tool counts it among the {kind}", "不是规则：所属工具将其归为 {kind}")
            }
            Self::BadPattern { pattern, problem } => {
                BadPattern { pattern: pattern.clone(), problem: problem.clone() }.message()
            }
            Self::BadSettings { problem } => problem.clone(),
            Self::NoSection { heading, headings } if headings.is_empty() => {
                message!(
                    "no heading \"{heading}\": the file has no headings",
                    "没有标题“{heading}”：文件中没有任何标题"
                )
            }
            Self::NoSection { heading, headings } => message!(
                "no heading \"{heading}\"; there are: {headings}",
                "没有标题“{heading}”；现有的标题：{headings}",
                headings = headings.join(", "),
            ),
            Self::AmbiguousSection { heading, headings } => message!(
                "several headings are \"{heading}\"; write one of: {headings}",
                "有多个标题都是“{heading}”；请写其中之一：{headings}",
                headings = headings.join(", "),
            ),
            Self::ReadDenied { by } => message!("not imported: {by}", "未导入：{by}"),
            Self::Excluded { glob } => message!("excluded by {glob} (exclude)", "已被 {glob} 排除（exclude）"),
            Self::ExcludedForClaude { glob } => {
                message!("excluded by {glob} (claudeMdExcludes)", "已被 {glob} 排除（claudeMdExcludes）")
            }
            Self::Ignored { files, is_complete } => message!(
                ".gitignore leaves out {files}{more} of its files; name the ignored folder in the path to include them",
                ".gitignore 排除了其中 {files}{more} 个文件；如需包含，请在路径中写明被忽略的文件夹",
                more = if *is_complete { "" } else { "+" },
            ),

            Self::Duplicate { of } => message!("duplicate of {of}", "与 {of} 重复"),
            Self::Readme => message!("not a rule: it describes its folder", "不是规则：它是所在文件夹的说明"),
            Self::GuardOnly => message!("the guard in this file's header", "此文件的文件头中的守卫"),
            Self::ListedByEntry => {
                message!("an entry lists it too, and decides how it is sent", "已有条目列出此文件，以该条目为准")
            }
            Self::InSystemBlock => message!("already in the system block", "已在系统提示词中"),
            Self::LoadedByDsh { path } => {
                message!("dsh loads it itself, as {path}", "dsh 已自行加载：{path}", path = path.display())
            }
            Self::OtherCheckout { path } => {
                message!("the checkout in use has its own copy, {path}", "当前工作树有自己的副本：{path}")
            }
            Self::BlockFixed => message!(
                "not in the system block, which was fixed at the session's first request; a new session gets it",
                "此会话的系统提示词在首次请求时已固定，新会话才会包含它"
            ),

            Self::NotBareName => message!(
                "agents mode takes a bare file name, with no path separator",
                "AGENTS 模式只接受文件名，不能带文件夹"
            ),
            Self::NoInstructions => {
                message!("this session's preset loads no instruction files", "此会话的预设不加载指令文件")
            }
            Self::NoSuchInstruction => message!(
                "dsh looks for this name, but no such file lies between the project's root and the session's folder",
                "dsh 会查找这个文件名，但从项目根目录到会话目录都没有这样的文件"
            ),

            Self::Waiting { gates } => {
                let gates: Vec<Message> = gates.iter().map(Awaited::message).collect();
                message!(
                    "waits for {gates}",
                    "等待：{gates}",
                    gates = joined(&gates, &message!(", and for ", "，以及"))
                )
            }
            Self::GuardUnbroken => message!(
                "sent only once the agent breaks its guard (send: whenBroken)",
                "仅在代理违反其守卫后发送（send: whenBroken）"
            ),
            Self::Indexed { name } => message!(
                "listed in the index, for the model to read by itself; @{name} in a prompt sends it",
                "已列入索引，由模型自行读取；在消息中写 @{name} 可直接发送"
            ),
        }
    }
}
