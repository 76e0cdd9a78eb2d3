//! All the lints of one state of a project's setup, and which of them a change brings.

use super::{
    Options, examples,
    finding::{Code, Finding, Findings, line_holding},
    frame::Frame,
    globs, links, loading,
    rules::{Rules, text_of},
};
use crate::{
    pattern::glob::{self, BareGlob, Glob},
    project::{Item, Kind, Scope, Status},
    rules::{
        config::items,
        sources::{DiskView, project_settings::ProjectSettings},
    },
    setup,
};
use std::collections::{BTreeMap, HashMap};

const NAMED_COSTLY_ITEMS: usize = 3;

pub struct Lints {
    pub findings: Vec<Finding>,
    /// The files of agent setup that were read.
    pub files: usize,
    pub examples: usize,
    pub always_on_tokens: u64,
}

impl Lints {
    /// `files` are all of the project's, sorted, or `None` if they cannot be listed.
    pub fn of(rules: &Rules, files: Option<&[String]>, options: &Options) -> Self {
        let (view, mut findings) = (rules.view, Findings::new(rules.root));
        let from_cwd = DiskView::new(view.locator, view.places, view.config, Some(&options.cwd));
        let mut items = setup::survey(&from_cwd.project().as_if_used(), view.config);
        items.retain(|item: &Item| item.origin.scope == Scope::Project);

        let documents = rules.documents(&items);
        loading::rule_files(rules, &mut findings);
        loading::other_items(&items, &mut findings);
        if let Some(files) = files {
            globs::check(rules, files, &mut findings);
        }
        links::check(rules, &documents, &mut findings);
        let examples = examples::check(rules, &mut findings);
        let always_on_tokens = token_budget(&items, options.max_tokens, &mut findings);

        let exclusions = exclusions(rules, &mut findings);
        let mut findings = findings.sorted();
        findings.retain(|finding| {
            let path = rules.root.join(&finding.path);
            let selects = |globs: &[Glob]| glob::any_selects(globs, |glob| glob.matches_from(rules.root, &path, None));
            !exclusions.iter().any(|(code, globs)| code.is_none_or(|code| code == finding.code) && selects(globs))
        });
        findings.iter_mut().for_each(|finding| finding.frame = frame_of(rules, finding));
        Self { findings, files: documents.len(), examples, always_on_tokens }
    }

    /// A finding stays old when its line moves, and when its file does.
    pub fn new_since(&self, before: &Self, earlier_paths: &HashMap<&str, &str>) -> Vec<Finding> {
        let mut unmatched: BTreeMap<(&str, Code), Vec<[String; 2]>> = BTreeMap::new();
        for old in before.findings.iter().rev() {
            unmatched.entry((&old.path, old.code)).or_default().push(gists(old));
        }
        let mut new = Vec::new();
        for finding in &self.findings {
            let earlier_path = earlier_paths.get(finding.path.as_str()).copied();
            let old = unmatched.entry((earlier_path.unwrap_or(&finding.path), finding.code)).or_default();
            let [here, anywhere] = gists(finding);
            let is_same = |old: &[String; 2]| old[0] == here || (earlier_path.is_some() && old[1] == anywhere);
            let is_new = match finding.code {
                Code::TooManyTokens => self.always_on_tokens > before.always_on_tokens,
                _ => old.iter().rposition(is_same).map(|at| old.remove(at)).is_none(),
            };
            new.extend(is_new.then(|| finding.clone()));
        }
        new
    }
}

/// A finding's message without what depends on its line, and the same also without what depends on its file's path.
fn gists(Finding { path, code, message, .. }: &Finding) -> [String; 2] {
    // A parser's message holds the line's number.
    let without_line = |text: &str| text.replace(|c: char| *code == Code::Broken && c.is_ascii_digit(), "");
    // As in "skill `deploy`: …", where the name comes from the path.
    let names_item = |start: &str| Kind::ALL.iter().any(|kind| start.starts_with(&format!("{} `", kind.word())));
    let problem = message.split_once("`: ").filter(|(start, _)| names_item(start)).map_or(&**message, |(_, rest)| rest);
    let folder = path.trim_end_matches(|c| c != '/');
    [without_line(message), without_line(&problem.replace('\\', "/").replace(path, "").replace(folder, ""))]
}

/// The files in which `.dsh/injector.yml` excludes one lint, or every lint.
fn exclusions(rules: &Rules, findings: &mut Findings) -> Vec<(Option<Code>, Vec<Glob>)> {
    let settings = ProjectSettings::read(rules.view, &rules.view.project().as_if_used());
    let globs = |list| Vec::from_iter(items(list).filter_map(|glob| Glob::trigger(glob, BareGlob::AnyDepth).ok()));
    // There, a `!` alone does not stand for every other file.
    let excluded = Some(globs(&settings.exclude)).filter(|globs| globs.iter().any(|glob| !glob.is_exclusion));
    let mut exclusions = Vec::from_iter(excluded.map(|globs| (None, globs)));
    for (name, files) in &settings.excluded_lints {
        match serde_json::from_value(name.as_str().into()).ok().filter(|code: &Code| code.is_lint()) {
            Some(code) => exclusions.push((Some(code), globs(files))),
            None => {
                let line = text_of(rules.view, &settings.path).and_then(|text| line_holding(&text.content, name));
                let (at, message) =
                    ((&*settings.path, line.unwrap_or(1)), format!("excludeLints: `{name}` is no lint"));
                findings.error(
                    Code::Broken,
                    at,
                    message,
                    "give a lint's code, such as dead-link; a guard takes a waiver",
                );
            }
        }
    }
    exclusions
}

/// Marks what the message quotes, or else the line. A settings file may hold any secret, so only Markdown is shown.
fn frame_of(rules: &Rules, finding: &Finding) -> Option<Frame> {
    let is_markdown = finding.path.ends_with(".md") || finding.path.ends_with(".mdc");
    let text = is_markdown.then(|| text_of(rules.view, &rules.root.join(&finding.path)))??;
    let line = text.content.split('\n').nth(finding.line - 1)?;
    let mut quoted = finding.message.split('`').skip(1).step_by(2).filter(|part| !part.is_empty());
    let span = quoted.find_map(|part| line.find(part).map(|start| start..start + part.len()));
    // Line 1 also stands for the whole file.
    let whole = (finding.line > 1).then(|| line.len() - line.trim_start().len()..line.trim_end().len());
    Frame::new(line, span.or(whole).filter(|span| !span.is_empty())?)
}

/// Returns the tokens that the project adds to every request.
fn token_budget(items: &[Item], max_tokens: Option<u64>, findings: &mut Findings) -> u64 {
    let loads = |item: &&Item| matches!(item.status(), Status::Active | Status::Untrusted);
    let mut always_on: Vec<&Item> = items.iter().filter(loads).filter(|item| item.tokens > 0).collect();
    always_on.sort_by_key(|item| std::cmp::Reverse(item.tokens));
    let total = always_on.iter().map(|item| item.tokens).sum();
    if let Some(max) = max_tokens.filter(|max| total > *max) {
        let largest = always_on.iter().take(NAMED_COSTLY_ITEMS);
        let largest: Vec<_> =
            largest.map(|item| format!("{} ({})", findings.relative(&item.path), item.tokens)).collect();
        let message =
            format!("about {total} tokens are always on, over the limit of {max}; most in {}", largest.join(", "));
        let remedy = "shorten these, or give rules globs so that they are sent only when needed";
        findings.error(Code::TooManyTokens, (&always_on[0].path, 1), message, remedy);
    }
    total
}
