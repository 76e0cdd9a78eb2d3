//! When a rule is sent, in a few words.

use crate::{
    message,
    message::Message,
    pattern::{Regex, glob::Glob},
    rules::{Activation, Rule, config::InjectMode, sources::Source},
};

/// `folder` is that of a nested rule.
pub fn of_source(source: &Source, folder: Option<String>) -> Message {
    let origin = &source.origin;
    let mut conditions = triggers(&origin.globs, &origin.contains, &origin.commands, &origin.keywords);
    conditions.extend(folder.map(under));
    describe(source.name(), source.rule(), source.mode, conditions)
}

pub fn of_header(name: &str, rule: &Rule) -> Message {
    describe(name, Some(rule), rule.mode.unwrap_or(InjectMode::WhenNeeded), Vec::new())
}

pub fn under(folder: String) -> Message {
    message!("for work under {folder}/", "处理 {folder}/ 下的文件时")
}

fn describe(name: &str, rule: Option<&Rule>, mode: InjectMode, from_outside: Vec<Message>) -> Message {
    let mut conditions = match rule.map(|rule| (rule, rule.activation)) {
        Some((_, Activation::Manual)) => return message!("when a prompt says @{name}", "消息中写 @{name} 时"),
        Some((_, Activation::Described)) => return message!("when the model picks it", "由模型选用时"),
        Some((_, Activation::WhenBroken)) => return message!("once its guard is broken", "违反守卫之后"),
        Some((rule, Activation::Scoped)) => triggers(&rule.globs, &rule.contains, &rule.commands, &rule.when.keywords),
        Some((_, Activation::Always)) | None => Vec::new(),
    };
    conditions.extend(from_outside);
    Message::join(&conditions).unwrap_or_else(|| match mode {
        InjectMode::System => message!("always, in the system prompt", "始终发送，位于系统提示词中"),
        InjectMode::EveryRound => message!("again in every turn", "每轮重新发送"),
        InjectMode::WhenNeeded | InjectMode::Agents => message!("always", "始终发送"),
    })
}

fn triggers(globs: &[Glob], contains: &[Regex], commands: &[Regex], keywords: &[String]) -> Vec<Message> {
    let listed = |items: Vec<&str>| Some(items.join(", ")).filter(|text| !text.is_empty());
    let patterns = |patterns: &[Regex]| listed(patterns.iter().map(Regex::as_str).collect());
    let (globs, keywords) = (globs.iter().map(|glob| glob.typed.as_str()), keywords.iter().map(String::as_str));
    let parts = [
        listed(globs.collect()).map(|globs| message!("for {globs}", "涉及 {globs} 时")),
        patterns(contains).map(|texts| message!("for text that matches {texts}", "文本匹配 {texts} 时")),
        patterns(commands).map(|texts| message!("for commands that match {texts}", "命令匹配 {texts} 时")),
        listed(keywords.collect()).map(|words| message!("when a prompt says {words}", "消息中出现 {words} 时")),
    ];
    parts.into_iter().flatten().collect()
}
