//! The errors of libraries and of the system, as messages.
//!
//! The English is the library's own text. The Chinese words the common causes, and quotes that text for any other.

use crate::{message, message::Message};
use std::{fmt::Display, io};

/// Parts of a library's text, and what any of them means. The first row that fits counts.
type Causes = &'static [(&'static [&'static str], &'static str)];

const YAML: Causes = &[
    (&["unclosed bracket"], "有一个 [ 或 { 没有闭合"),
    (&["unclosed quote"], "有一个引号没有闭合"),
    (&["mapping values are not allowed"], "这里不能有冒号；请检查缩进，或给含冒号的文本加上引号"),
    (&["tabs disallowed"], "缩进不能使用制表符，请改用空格"),
    (&["duplicate mapping key"], "有一个键出现了两次"),
    (&["unknown anchor"], "以 * 开头的文本（例如通配符）需要加上引号"),
    (&["did not find expected key", "did not find expected '-'"], "缩进与前面的行不一致"),
    (&["expected ':'"], "键的后面缺少冒号"),
    (&["unexpected character"], "以这个字符开头的文本需要加上引号"),
    (&["unknown escape"], "双引号中的反斜杠需要写两次，或改用单引号"),
];

const TOML: Causes = &[
    (&["duplicate key"], "有一个键出现了两次"),
    (&["escape"], "双引号中的反斜杠需要写两次，或改用单引号"),
    (&["must be quoted"], "文本需要用引号括起"),
    (&["basic string", "literal string"], "有一段文本没有闭合"),
    (&["unclosed"], "有一个括号没有闭合"),
    (&["key with no value"], "键的后面缺少 = 和值"),
    (&["expected a string"], "这个值应当是文本"),
];

/// Of both engines: Rust's syntax, and JavaScript's.
const REGEX: Causes = &[
    (&["unclosed group"], "有一个 ( 没有闭合"),
    (&["unopened group"], "有一个 ) 没有对应的 ("),
    (&["Unbalanced parenthesis"], "圆括号不成对"),
    (&["unclosed character class", "Unbalanced bracket"], "有一个 [ 没有闭合"),
    (
        &["missing expression", "Invalid atom character"],
        "*、+ 或 ? 的前面缺少要重复的内容；要匹配它本身，请在前面加反斜杠",
    ),
    (&["repetition", "uantifier"], "重复次数的写法不对；要匹配 { 本身，请写 \\{"),
    (&["look-around"], "不支持环视（前瞻和后顾）"),
    (&["backreferences"], "不支持反向引用"),
    (&["incomplete escape", "Incomplete escape", "Unterminated escape"], "以不完整的反斜杠转义结尾"),
    (&["escape"], "反斜杠后面的字符无法识别；要匹配反斜杠本身，请写两次"),
    (&["class range", "character range"], "字符范围的起点大于终点"),
    (&["flag", "group modifier"], "(? 后面的标志无法识别"),
];

/// What serde expected.
const TYPES: Causes = &[
    (&["a text or a list of texts"], "文本或文本列表"),
    (&["a sequence"], "列表"),
    (&["a string", "path string"], "文本"),
    (&["a boolean"], "布尔值（true 或 false）"),
    (&["u32", "u64", "usize"], "不小于 0 的整数"),
    (&["struct", "a map"], "由键和值组成的映射"),
];

/// Node's codes, and the texts of `fetch` and the MCP client.
const CONNECTION: Causes = &[
    (&["ECONNREFUSED"], "连接被拒绝；请确认服务器已启动，且地址和端口正确"),
    (&["ENOTFOUND", "EAI_AGAIN"], "无法解析主机名"),
    (&["ECONNRESET", "other side closed", "Connection closed"], "连接被对方关闭"),
    (&["ETIMEDOUT", "timed out", "imeout"], "等待回答超时"),
    (&["certificate"], "服务器的证书不受信任"),
];

fn known_cause(causes: Causes, text: &str) -> Option<&'static str> {
    causes.iter().find(|(parts, _)| parts.iter().any(|part| text.contains(part))).map(|(_, cause)| *cause)
}

fn quoted(summary: &str, text: impl Display) -> String {
    format!("{summary}（原文：“{text}”）")
}

fn cause_or_quote(causes: Causes, text: &str) -> String {
    known_cause(causes, text).map_or_else(|| quoted("写法有误", text), str::to_owned)
}

pub fn io(error: &io::Error) -> Message {
    use io::ErrorKind::*;
    let cause = match error.kind() {
        NotFound => "文件或文件夹不存在",
        PermissionDenied => "没有权限",
        AlreadyExists => "已经存在",
        NotADirectory => "路径中有一段不是文件夹",
        IsADirectory => "这是一个文件夹",
        DirectoryNotEmpty => "文件夹不是空的",
        ReadOnlyFilesystem => "文件系统是只读的",
        StorageFull | QuotaExceeded => "磁盘空间不足",
        InvalidFilename => "名称过长或无效",
        ResourceBusy | ExecutableFileBusy | WouldBlock => "正被其他程序使用",
        TimedOut => "操作超时",
        _ => return Message::new(|| error.to_string(), || quoted("系统报告了错误", error)),
    };
    Message::new(|| error.to_string(), || cause.to_owned())
}

pub fn yaml(error: &serde_saphyr::Error) -> Message {
    // The whole text goes on to draw the file's lines, which could hold any words.
    let cause = cause_or_quote(YAML, error.without_snippet().to_string().lines().next().unwrap_or_default());
    let position = error.location().map(|at| format!("第 {} 行第 {} 列：", at.line(), at.column()));
    Message::new(|| error.to_string(), || position.unwrap_or_default() + &cause)
}

pub fn toml(error: &toml::de::Error) -> Message {
    Message::new(|| error.message().to_owned(), || cause_or_quote(TOML, error.message()))
}

pub fn regex(cause: &str) -> Message {
    Message::new(|| cause.to_owned(), || cause_or_quote(REGEX, cause))
}

/// Well-formed data that has the wrong type or value somewhere.
pub fn wrong_value(error: &serde_path_to_error::Error<serde_json::Error>) -> Message {
    let text = error.inner().to_string();
    let expected = text.rsplit_once("expected ").map_or("", |(_, expected)| expected);
    let cause = if text.starts_with("unknown variant") {
        format!("应当是以下之一：{}", expected.trim_start_matches("one of ").replace(" or ", ", ").replace(", ", "、"))
    } else if let Some(key) = text.strip_prefix("missing field ") {
        format!("缺少 {key}")
    } else {
        known_cause(TYPES, expected).map_or_else(|| quoted("值无效", &text), |kind| format!("应当是{kind}"))
    };
    let key = error.path();
    let place = if key.iter().next().is_some() { format!("{key}：") } else { String::new() };
    message!("{error}", "{place}{cause}")
}

/// Why an MCP server was not reached. The text is quoted even after a known cause, because it names the address.
pub fn connection(text: &str) -> Message {
    if text.is_empty() {
        return Message::default();
    }
    Message::new(|| text.to_owned(), || quoted(known_cause(CONNECTION, text).unwrap_or("与服务器的通信失败"), text))
}
