//! `/injected`, `/injected NAME` and `/injected PATH`.

use super::{InjectFile, ModelView, conversation::Carried, table::mode_name};
use crate::{
    files::{markdown::slug, paths},
    inject::{
        Decision,
        inputs::Inputs,
        situation::{DeliveryAction, ObservedCall, Situation},
    },
    layout::{Layout, Page, printable},
    message,
    message::Message,
    rules::sources::rule_name,
    worded,
};
use std::path::Path;

fn for_chat(write: impl Fn(&mut Page)) -> Message {
    Message::compose(|| {
        let mut page = Layout { is_verbose: true, ..Layout::default() }.page();
        write(&mut page);
        page.finish()
    })
}

/// Each way to read `text` as `FILE#HEADING`. Both may hold a `#` of their own, as may a folder such as `C#`.
fn as_sections(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let parts = text.match_indices('#').map(|(at, _)| (text[..at].trim_end(), text[at + 1..].trim()));
    parts.filter(|(_, heading)| !heading.starts_with(['/', '\\']))
}

/// By its text or its slug. Of `Parent/Child`, the child is enough.
fn names_heading(typed: &str, heading: &str) -> bool {
    let (typed, child) = (slug(typed), heading.rsplit('/').next().unwrap_or(heading));
    !typed.is_empty() && [heading, child].map(slug).contains(&typed)
}

impl Decision<'_> {
    /// Without `view` there is no log to read, and the answer is a prediction.
    pub fn describe(&self, query: &str, view: Option<&ModelView>) -> Message {
        let query = paths::unquote(query);
        if query.is_empty() {
            let folder = self.inputs.start.as_deref();
            return match view {
                Some(view) => {
                    let report = self.explain_conversation(view);
                    for_chat(|page| report.write(page, folder))
                }
                None => {
                    let report = self.explain();
                    for_chat(|page| report.write(page, folder))
                }
            };
        }
        let report = self.explain();
        let given = view.map(|view| self.given(view));
        let name = query.trim_start_matches('@');
        let names_file = |typed: &str, file: &str| {
            rule_name(file).to_lowercase() == typed.to_lowercase()
                || (!typed.is_empty()
                    && Path::new(file).ends_with(paths::tidy(&paths::expand_home(typed, self.inputs.home()))))
        };
        let names_section = |(file, heading): (&str, &str)| {
            let names_both = |(of_file, of_heading)| names_file(of_file, file) && names_heading(of_heading, heading);
            names_file(name, file) || names_heading(name, heading) || as_sections(name).any(names_both)
        };
        let is_meant = |path: &str| names_file(name, path) || as_sections(path).any(names_section);
        let deliveries = self.inputs.situation.history.deliveries.iter();
        let delivered = deliveries.filter(|delivery| !delivery.is_of_index()).map(|delivery| delivery.path.as_str());
        let mut meant: Vec<&str> =
            report.files.iter().map(|file| file.path.as_str()).chain(delivered).filter(|path| is_meant(path)).collect();
        meant.sort_unstable();
        meant.dedup();
        if meant.is_empty() {
            return self.verdicts_on(query);
        }
        let history_of = |path: &&str| self.history_of(path, &report.files, given.as_ref());
        Message::compose(|| meant.iter().map(history_of).collect::<Vec<_>>().join("\n\n"))
    }

    fn history_of(&self, path: &str, files: &[InjectFile], given: Option<&Carried>) -> String {
        let mut lines = vec![path.to_owned()];
        for file in files.iter().filter(|file| file.path == path) {
            let is_only_due = file.why.is_none() && given.is_some_and(|given| !given.has(path, file.mode));
            let status = if is_only_due {
                worded!("due with the next message", "将随下一条消息发送")
            } else {
                file.status_name()
            };
            let parts = [mode_name(file.mode), status, file.remark()].into_iter().filter(|part| !part.is_empty());
            let now = parts.collect::<Vec<_>>().join(&worded!(", ", "，"));
            lines.push(worded!("  now: {now}", "  现在：{now}"));
        }
        if lines.len() == 1 {
            lines.push(worded!("  now: no entry leads to it", "  现在：没有条目指向它"));
        }
        for delivery in self.inputs.situation.history.deliveries.iter().filter(|delivery| delivery.path == path) {
            let (turn, trigger) = (delivery.turn, &delivery.trigger);
            let deed = match delivery.action {
                DeliveryAction::Sent => worded!("sent, {trigger}", "已发送，{trigger}"),
                DeliveryAction::Kept => worded!("kept for the session, {trigger}", "在此会话中保留，{trigger}"),
                DeliveryAction::Rescoped => {
                    worded!("the model was told again where it applies", "已再次告知模型其适用范围")
                }
                DeliveryAction::Withdrawn => worded!("withdrawn", "已撤回"),
            };
            let removed = delivery.removed_in_turn.filter(|_| delivery.action == DeliveryAction::Sent);
            let removed = removed
                .map(|turn| worded!("; a compaction removed it in turn {turn}", "；已在第 {turn} 轮被压缩移除"))
                .unwrap_or_default();
            lines.push(worded!("  turn {turn}: {deed}{removed}", "  第 {turn} 轮：{deed}{removed}"));
        }
        lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
    }

    /// What every glob would say if the model read this file now.
    fn verdicts_on(&self, path: &str) -> Message {
        let read = ObservedCall::read(path);
        let situation = Situation { calls: vec![read], prompts: Vec::new(), ..self.inputs.situation.clone() };
        let inputs = Inputs::new(self.inputs.injector, self.inputs.locator, &situation);
        let verdicts = crate::inject::decide(&inputs, &[], |decision| decision.glob_verdicts().pop());
        match verdicts {
            Some(verdicts) if !verdicts.globs.is_empty() => for_chat(|page| verdicts.write(page, self.inputs.root())),
            Some(verdicts) => {
                message!(
                    "No rule has that name. {rest}",
                    "没有这个名称的规则。{rest}",
                    rest = for_chat(|page| verdicts.write(page, None))
                )
            }
            None => message!(
                "No rule is named {name}, and the session has no folder to look for it in.",
                "没有名为 {name} 的规则，此会话也没有可供查找的文件夹。",
                name = printable(path)
            ),
        }
    }
}
