//! What a draft must pass, and the evidence that the model and the user both read.

use super::{
    placement,
    prose::{Prose, line_of},
    store::{Evidence, Record, RuleDraft},
};
use crate::{
    call::Call,
    check::{
        backtest::{self, Example, LoggedCall, RuleRecord},
        pattern_refusing,
    },
    failure::{ErrorCode, Failure, Result},
    files::{header_edit, paths},
    guard::{Guard, GuardAction, Guards, quoted},
    message,
    message::Message,
    process::Cancel,
    recipes,
    rules::{Dialect, RuleForm},
};
use std::{collections::BTreeSet, path::PathBuf};

const COMMITS: usize = 200;
const MAX_EXAMPLES: usize = 3;

/// Gives the draft its destination and its evidence, and says whether it catches its mistake.
///
/// It fails if the draft does not load or disagrees with an example, as `check` would once it is written.
pub fn prove(prose: &Prose, record: &Record, draft: &mut RuleDraft, cancel: &Cancel) -> Result<bool> {
    let (mut destination, guard) = placement::place(prose, draft, &record.drafts)?;
    let mut guards = Guards::new(vec![guard]);
    if let Some(text) = without_own_prose(prose, draft, &guards) {
        draft.text = text;
        let (moved, guard) = placement::place(prose, draft, &record.drafts)?;
        (destination, guards) = (moved, Guards::new(vec![guard]));
    }
    let guard = &guards.list[0];
    let mut evidence = vec![of_examples(&guards)?];

    let mut refusals = backtest::judge_calls(prose.view, prose.root, &guards, &record.calls);
    let of_mistake = draft.mistake.map(|number| {
        let at = number.checked_sub(1)?;
        refusals.get_mut(at)?.take().or_else(|| lacks_companion(prose, guard, &record.calls[at]))
    });
    let catches = matches!(of_mistake, Some(Some(_)));
    evidence.extend(of_mistake.map(|refusal| match refusal {
        Some(refusal) => {
            found(false, message!("It catches the mistake in the chat.", "它能拦下对话中的那次错误。"), [refusal])
        }
        None => found(true, message!("It does not catch the mistake in the chat.", "它拦不下对话中的那次错误。"), []),
    }));
    let others = Vec::from_iter(refusals.into_iter().flatten());
    if !others.is_empty() {
        let count = others.len();
        let text =
            message!("Other calls of that chat that it catches: {count}.", "它还会拦下该对话中的 {count} 次其他调用。");
        evidence.push(found(true, text, others));
    }

    let history = backtest::run(prose.view, &guards, COMMITS, &|_, _, _| {}, cancel)?;
    evidence.extend(history.rules.iter().flat_map(|rule| of_history(prose, guard, rule)));
    if history.is_shallow {
        evidence.push(found(
            false,
            message!("This clone is shallow, so it lacks the older commits.", "这是浅克隆，缺少更早的提交。"),
            [],
        ));
    }
    if !history.warnings.is_empty() {
        evidence.push(found(
            false,
            message!("Some things could not be tried.", "有些内容未能试验。"),
            history.warnings,
        ));
    }
    if guard.verification().is_some() {
        let text = message!("The `verify` command was not run.", "没有运行 `verify` 命令。");
        evidence.push(found(false, text, []));
    }

    draft.destination = destination;
    let (is_broken, mut warns) =
        (history.rules.iter().any(is_broken_by_commits), guard.header.action == GuardAction::Warn);
    // The user's edit has the last word.
    if is_broken && !warns && !draft.is_edited {
        draft.text = header_edit::set_field(&draft.text, "action", Some("warn"))
            .map_err(|error| Failure::new(ErrorCode::Invalid, error.problem))?;
        draft.destination = placement::place(prose, draft, &record.drafts)?.0;
        warns = true;
    }
    if warns {
        let text = match is_broken {
            true => message!(
                "Past commits broke it, so it is proposed with `action: warn`, which refuses nothing.",
                "以往的提交违反过它，因此以 `action: warn` 提出，只警告而不拒绝。"
            ),
            false => message!(
                "It has `action: warn`, which refuses nothing. Without that line it would refuse.",
                "它带有 `action: warn`，只警告而不拒绝。去掉这一行就会拒绝。"
            ),
        };
        evidence.push(found(is_broken || draft.is_edited, text, []));
    }
    draft.evidence = evidence;
    Ok(catches)
}

/// The draft's text with the files left out that state its rule and quote what it forbids, as `Never write FIXME`
/// does. `None` where there is none, or where the text is a recipe's or the user's.
fn without_own_prose(prose: &Prose, draft: &RuleDraft, guards: &Guards) -> Option<String> {
    let place = draft.place.as_ref().filter(|_| !draft.is_edited && !draft.needs_own_file)?;
    let (guard, base) = (&guards.list[0], prose.root.join(&draft.base));
    let quotes_it = |path: &PathBuf| {
        let is_match =
            |text: &str| line_of(&draft.sentence, text).is_some() && !guards.judge_sample(path, text).is_empty();
        guard.searches_in(path) && prose.read(path).is_ok_and(|file| is_match(&file.text))
    };
    let files = BTreeSet::from_iter(prose.paths().into_iter().chain([prose.root.join(&place.path)]).filter(quotes_it));
    files.first()?;
    let relative = files.iter().filter_map(|file| file.strip_prefix(&base).ok());
    let exclusions = relative.map(|file| format!("!./{}", recipes::literal_glob(&paths::with_slashes(file))));
    let globs = Vec::from_iter(guard.header.globs.iter().map(|glob| glob.typed.clone()).chain(exclusions));
    RuleForm::apply(&draft.text, Dialect::Dsh, &[("files".to_owned(), globs.join("\n"))].into(), None).ok()
}

/// The first commit only brings the code that was there already.
fn is_broken_by_commits(rule: &RuleRecord) -> bool {
    rule.commits.refused > usize::from(rule.refuses_first_commit)
}

fn found(is_warning: bool, text: Message, examples: impl IntoIterator<Item = Message>) -> Evidence {
    Evidence {
        is_warning,
        text: text.into(),
        examples: examples.into_iter().take(MAX_EXAMPLES).map(Into::into).collect(),
    }
}

/// `requires` refuses no call, but the call's file is one that it would have asked a second change for.
fn lacks_companion(prose: &Prose, guard: &Guard, call: &LoggedCall) -> Option<Message> {
    let (view, folder) = (prose.view, prose.view.locator.resolve(&call.folder));
    let file = Call::new(&call.tool, &call.arguments, Some(&folder), view.home(), view.locator).file?;
    Some(guard.unaccompanied(&file)?.describe(prose.root, None))
}

fn of_examples(guards: &Guards) -> Result<Evidence> {
    let header = &guards.list[0].header;
    let missed =
        header.refuses.iter().filter(|example| pattern_refusing(guards, &example.value).is_none()).map(|example| {
            let example = quoted(&example.value);
            message!("{example} should be refused, but no pattern matches it", "{example} 应被拒绝，但没有模式匹配它")
        });
    let noisy = header.allows.iter().filter_map(|example| {
        let (pattern, example) = (quoted(pattern_refusing(guards, &example.value)?), quoted(&example.value));
        Some(message!(
            "{example} should be allowed, but {pattern} matches it",
            "{example} 应被放行，但 {pattern} 匹配了它"
        ))
    });
    if let Some(problems) = Message::join(&Vec::from_iter(missed.chain(noisy))) {
        let problem = message!("The guard disagrees with its examples: {problems}", "守卫与它的示例不符：{problems}");
        return Err(Failure::new(ErrorCode::Invalid, problem));
    }
    let text = match (header.refuses.len(), header.allows.len()) {
        (0, 0) => message!("It loads, and has no examples.", "可以加载，没有示例。"),
        (refused, allowed) => message!(
            "It loads, and its examples hold: {refused} refused, {allowed} allowed.",
            "可以加载，示例均符合：{refused} 个被拒绝，{allowed} 个被放行。"
        ),
    };
    Ok(found(false, text, []))
}

fn of_history(prose: &Prose, guard: &Guard, rule: &RuleRecord) -> Vec<Evidence> {
    let RuleRecord { tree, commits, sessions, .. } = rule;
    let texts = |examples: &[Example]| Vec::from_iter(examples.iter().map(|example| example.text.clone()));
    let mut evidence = Vec::new();
    if guard.follows_files() {
        let covered = prose.files.iter().filter(|file| guard.covers(&prose.root.join(file))).count();
        let (matches, files) = (tree.matches, tree.files);
        let text = match covered {
            0 => message!("Its globs match no file of the project today.", "它的 glob 目前不匹配项目中的任何文件。"),
            _ if guard.searches().next().is_none() => {
                message!("Files that it covers: {covered}.", "它覆盖 {covered} 个文件。")
            }
            _ if matches == 0 => message!(
                "Files that it covers: {covered}. None has a match today.",
                "它覆盖 {covered} 个文件，目前均无匹配。"
            ),
            _ => message!(
                "Files that it covers: {covered}. Matches today: {matches}, in {files} of them. Those block nothing.",
                "它覆盖 {covered} 个文件，目前其中 {files} 个共有 {matches} 处匹配。已有的匹配不会造成拦截。"
            ),
        };
        evidence.push(found(covered == 0 || matches > 0, text, texts(&tree.examples)));
    }
    if guard.judges_diffs() {
        let (refused, checked) = (commits.refused, commits.checked);
        let text = match checked {
            0 => message!("It was tried on no commit.", "没有在任何提交上试验过。"),
            _ => message!(
                "Past commits that break it: {refused} of {checked}.",
                "最近 {checked} 个提交中有 {refused} 个违反了它。"
            ),
        };
        let with_commit = |Example { at, text }: &Example| {
            Message::compose(|| format!("{}: {text}", at.as_deref().unwrap_or_default()))
        };
        evidence.push(found(is_broken_by_commits(rule), text, commits.examples.iter().map(with_commit)));
        if rule.refuses_first_commit {
            let text = message!(
                "The first commit only brought old code, so it does not count against the guard.",
                "第一个提交只是带入已有的代码，因此不算作违反。"
            );
            evidence.push(found(false, text, []));
        }
    }
    if sessions.checked > 0 {
        let (refused, checked) = (sessions.refused, sessions.checked);
        let text = message!(
            "Tool calls in this project's chats that break it: {refused} of {checked}.",
            "此项目各对话的 {checked} 次工具调用中有 {refused} 次违反了它。"
        );
        evidence.push(found(false, text, texts(&sessions.examples)));
    }
    evidence
}
