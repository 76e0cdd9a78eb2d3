//! `protected-branch`. Its second rule has no `branches`, because a push can name its target from any branch.

use super::{
    Survey,
    template::{self, Draft},
};
use crate::{files::header_list::inside_quotes, git, message, message::Message};

const USUAL_NAMES: [&str; 3] = ["main", "master", "trunk"];

pub fn fit(survey: &Survey) -> Result<Vec<Draft>, Message> {
    let branch = default_branch(survey)?;
    // In a list, a leading `!` would exclude the branch, and a sign that looks like a quote would be trimmed.
    let is_plain = branch.starts_with(char::is_alphanumeric) && branch.ends_with(char::is_alphanumeric);
    let glob = if is_plain { template::glob(&branch) } else { format!("{{{}}}", template::glob(&branch)) };
    let fills = [
        ("branch_glob", vec![glob]),
        ("branch_regex", vec![inside_quotes(&regex::escape(&branch))]),
        ("branch_word", Vec::from_iter(shlex::try_quote(&branch).map(|word| inside_quotes(&word)))),
    ];
    Ok(vec![
        Draft::new("", include_str!("texts/protected-branch.md"), &fills),
        Draft::new("push", include_str!("texts/protected-branch-push.md"), &fills),
    ])
}

/// The one that `origin` names, else one with a usual name, else the only one.
fn default_branch(survey: &Survey) -> Result<String, Message> {
    let checkout = survey.checkout()?;
    let arguments = ["for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes/origin/HEAD"];
    let printed = git::output(&checkout.root, &arguments, &[]);
    let printed = printed.ok_or_else(|| message!("git cannot list its branches", "git 无法列出其分支"))?;
    let listing = String::from_utf8_lossy(&printed);
    let after = |start: &'static str| listing.lines().filter_map(move |line| line.trim_end().strip_prefix(start));
    let local: Vec<&str> = after("refs/heads/").collect();
    let named = after("refs/remotes/origin/HEAD refs/remotes/origin/").next();
    let found = named.or_else(|| USUAL_NAMES.into_iter().find(|name| local.contains(name))).map(str::to_owned);
    found.or_else(|| checkout.branch(survey.view.locator).filter(|_| local.len() < 2)).ok_or_else(|| {
        message!(
            "its default branch is not known; name it with `git remote set-head origin BRANCH`",
            "无法确定默认分支；请用 `git remote set-head origin 分支名` 指定"
        )
    })
}
