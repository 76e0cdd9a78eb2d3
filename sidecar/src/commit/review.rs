//! The document that the user approves, and the meaning of their answer.

use super::{
    diff::{FileDiff, name_some},
    git::{Repo, subject},
    hooks::CommitEnvironment,
    plan, report, rewording,
    store::{CommitState, Record, Revision},
    tools::{self, CommitToolResult},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    message,
    message::Message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Shared between the commits. dsh lays the document out in one go.
const DIFF_BUDGET_BYTES: usize = 512 << 10;

/// A question for dsh's plan review.
#[derive(Serialize, JsonSchema)]
pub struct CommitReview {
    revision: usize,
    /// Send it back with the answer.
    digest: String,
    header: String,
    question: String,
    /// Markdown.
    detail: String,
    approve: String,
    decline: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum CommitAnswer {
    Answered {
        selected: Vec<String>,
        custom: Option<String>,
    },
    /// dsh's "Request changes" button.
    Dismissed,
    /// The question was taken back, because the user declined or edited the plan on its card.
    Withdrawn,
    /// Nobody could be asked.
    Unavailable {
        cause: Option<String>,
    },
}

fn approve_label() -> Message {
    message!("Approve", "批准")
}

/// The review of the newest revision. Asking again takes an earlier approval back.
pub fn open(repo: &Repo, record: &mut Record, environment: Option<CommitEnvironment>) -> Result<CommitReview> {
    let (language, revision) = (record.language, record.newest()?);
    revision.enter(CommitState::Proposed, None);
    revision.environment = environment;
    language.apply(|| {
        Ok(CommitReview {
            revision: revision.plan.revision,
            digest: revision.digest(),
            header: message!("Commit plan", "提交计划").to_string(),
            question: message!("Make these commits?", "要创建这些提交吗？").to_string(),
            detail: document(repo, revision)?,
            approve: approve_label().to_string(),
            decline: message!("Request changes", "要求修改").to_string(),
        })
    })
}

/// Records the answer. The result is what the model is told, or the next review.
pub fn answer(
    open_repo: impl FnOnce() -> Result<Repo>,
    record: &mut Record,
    number: usize,
    digest: &str,
    answer: CommitAnswer,
) -> Result<CommitToolResult> {
    let (approve, newest) = (record.language.apply(|| approve_label().to_string()), record.newest()?);
    if newest.state == CommitState::Rejected {
        let number = newest.plan.revision;
        let text = format!(
            "The user declined revision {number}, and nothing of it was committed. Publish no other plan unless they \
             ask for one, and end your turn."
        );
        return Ok(CommitToolResult::about(number, text));
    }
    if matches!(answer, CommitAnswer::Withdrawn) && newest.state.is_open() {
        let environment = newest.environment.clone();
        return open(&open_repo()?, record, environment).map(CommitToolResult::asking);
    }

    let users_messages = rewording::report(record);
    let revision = plan::open_revision(record, number)?;
    if revision.digest() != digest {
        let message = message!(
            "The plan is no longer the one that was shown. Ask for approval again.",
            "计划已不是刚才显示的那一个。请重新审阅。"
        );
        return Err(Failure::new(ErrorCode::NotNewest, message));
    }
    let mut text = String::new();
    if revision.plan.reworded_by_user {
        text += &format!("The user edited a message, which made revision {number}:\n{}\n", report::commits(revision));
    }
    match answer {
        CommitAnswer::Answered { selected, custom: None } if selected == [approve] => {
            revision.enter(CommitState::Approved, None);
            revision.approved_digest = Some(digest.into());
            text += &format!("The user approved revision {number}. Now call {}.", tools::EXECUTE);
        }
        CommitAnswer::Unavailable { cause } => {
            revision.enter(CommitState::Proposed, None);
            let cause = cause.as_deref().unwrap_or("this profile has no user questions");
            text += &format!(
                "Nobody could be asked ({cause}), so revision {number} is not approved and nothing can be committed. \
                 Describe the plan, say that it needs a review in dsh's web app, and end your turn."
            );
        }
        refusal => {
            revision.enter(CommitState::Declined, None);
            text += &format!("The user requested changes to revision {number}. Nothing of it was committed. ");
            text += &match refusal {
                CommitAnswer::Answered { custom: Some(words), .. } if !words.trim().is_empty() => {
                    format!("Publish a new revision that follows their words:\n{words}")
                }
                _ => "Ask them what to change, and end your turn.".into(),
            };
            text += &users_messages;
        }
    }
    Ok(CommitToolResult { approved: revision.state == CommitState::Approved, ..CommitToolResult::about(number, text) })
}

/// Markdown, in the current language.
fn document(repo: &Repo, revision: &Revision) -> Result<String> {
    let plan = &revision.plan;
    let count = plan.commits.len();
    let noun = if count == 1 { "commit" } else { "commits" };
    let branch = plain(&plan.position.branch.clone().unwrap_or(message!("a detached HEAD", "游离的 HEAD").to_string()));
    let title = message!("# {count} {noun} on {branch}", "# 在 {branch} 上创建 {count} 个提交");
    let mut blocks = vec![title.to_string(), summary(revision)];
    if !plan.excluded.is_empty() {
        blocks.push(message!("## Left uncommitted", "## 不提交的改动").to_string());
        let items = plan.excluded.iter().map(|exclusion| {
            format!("- {}: {}", plain_names(exclusion.paths.iter().cloned()), plain(&exclusion.reason))
        });
        blocks.push(items.collect::<Vec<_>>().join("\n"));
    }
    for (commit, number) in plan.commits.iter().zip(1..) {
        blocks.push(format!("## {number}. {}", plain(subject(&commit.message))));
        blocks.extend(Some(plain(&commit.rationale)).filter(|rationale| !rationale.is_empty()));
        blocks.push(fenced("text", &commit.message));
        blocks.extend(diff_blocks(&plan::commit_diff(repo, plan, number)?, DIFF_BUDGET_BYTES / count)?);
    }
    Ok(blocks.join("\n\n"))
}

/// dsh's panel shows only the heading and the start of this paragraph, so the weightiest sentences come first.
fn summary(Revision { plan, environment, .. }: &Revision) -> String {
    let mut sentences = Vec::new();
    let secrets = plain_names(plan.committed_secrets().into_iter().map(str::to_owned));
    if !secrets.is_empty() {
        sentences.push(message!(
            "**Warning: this commits files that look like secrets: {secrets}.**",
            "**警告：将提交疑似机密的文件：{secrets}。**"
        ));
    }
    if plan.accepts_formatting() {
        sentences.push(message!(
            "Approving also accepts what hooks change in a commit's own files, as one did in {files}.",
            "批准即表示也接受钩子对各提交自身文件的修改，如此前对 {files} 的修改。",
            files = plain_names(plan.reformatted_earlier.iter().cloned())
        ));
    }
    sentences.push(match environment.as_ref().map(|environment| plain(&environment.label)) {
        Some(label) => message!(
            "Your git hooks will run with the environment {label}, outside the sandbox.",
            "你的 git 钩子将使用环境 {label}，在沙箱之外运行。"
        ),
        None => message!("Your git hooks will run.", "将运行你的 git 钩子。"),
    });
    let (revision, root) = (plan.revision, plain(&plan.root.to_string_lossy()));
    sentences.push(message!(
        "Nothing is pushed. Revision {revision}, in {root}.",
        "不会推送。第 {revision} 版，位于 {root}。"
    ));
    sentences.iter().map(Message::to_string).collect::<Vec<_>>().join(" ")
}

/// Every file is either shown whole or named.
fn diff_blocks(files: &[FileDiff], mut budget: usize) -> Result<Vec<String>> {
    let (mut shown, mut secret, mut long) = (String::new(), Vec::new(), Vec::new());
    for file in files {
        if file.is_secret {
            secret.push(report::file(&file.summary()));
        } else if file.patch_bytes() > budget {
            long.push(report::file(&file.summary()));
        } else {
            budget -= file.patch_bytes();
            shown += &String::from_utf8_lossy(&file.patch()?.unwrap_or_default());
        }
    }
    let secret_note = message!("Also committed, and not shown:", "以下文件也会提交，但不显示内容：");
    let long_note = message!(
        "Also committed, and too long for this page. The plan's card in the conversation has their diffs:",
        "以下文件也会提交，因篇幅过长未在此显示，可在对话中的计划卡片里查看："
    );
    let mut blocks = Vec::new();
    if !shown.is_empty() {
        blocks.push(fenced("diff", &shown));
    }
    for (note, names) in [(secret_note, secret), (long_note, long)] {
        if !names.is_empty() {
            blocks.push(format!("{note}\n\n{}", fenced("text", &names.join("\n"))));
        }
    }
    Ok(blocks)
}

fn plain_names(names: impl IntoIterator<Item = String>) -> String {
    plain(&name_some(names).to_string())
}

/// One line that Markdown reads as text.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    for character in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        match character {
            // Behind a backslash, these would open a formula in dsh's Markdown.
            '(' | ')' => plain.push(character),
            '[' | ']' => plain += &format!("&#{};", u32::from(character)),
            _ if character.is_ascii_punctuation() => plain.extend(['\\', character]),
            _ => plain.push(character),
        }
    }
    plain
}

fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}
