//! `focused-tests` and `debug-output`. Each language gets a rule of its own, because a pattern holds in all of a rule's
//! files: `print(query)` is debug output in Python, and GraphQL's printer in TypeScript.

use super::{Survey, template::Draft};
use crate::{
    files::header,
    message,
    message::Message,
    pattern::glob::{self, BareGlob, Glob},
};
use std::cmp::Reverse;

const MAX_SOURCE_BYTES: u64 = 1 << 20;

struct Language {
    name: &'static str,
    /// Its `files` say whether the project has the language.
    template: &'static str,
    /// One of those files must also mention this.
    framework: Option<&'static str>,
}

const fn language(name: &'static str, template: &'static str) -> Language {
    Language { name, template, framework: None }
}

pub fn fit_focused_tests(survey: &Survey) -> Result<Vec<Draft>, Message> {
    let languages = [
        language("javascript", include_str!("texts/focused-tests-javascript.md")),
        Language { framework: Some("onsi/ginkgo"), ..language("go", include_str!("texts/focused-tests-go.md")) },
        language("ruby", include_str!("texts/focused-tests-ruby.md")),
    ];
    fit(survey, &languages)?.ok_or_else(|| {
        message!(
            "it has no JavaScript, TypeScript, Ginkgo or RSpec, in which a test can be focused",
            "没有找到可以聚焦测试的 JavaScript、TypeScript、Ginkgo 或 RSpec 代码"
        )
    })
}

pub fn fit_debug_output(survey: &Survey) -> Result<Vec<Draft>, Message> {
    let languages = [
        language("javascript", include_str!("texts/debug-output-javascript.md")),
        language("python", include_str!("texts/debug-output-python.md")),
        language("rust", include_str!("texts/debug-output-rust.md")),
        language("go", include_str!("texts/debug-output-go.md")),
        language("java", include_str!("texts/debug-output-java.md")),
    ];
    fit(survey, &languages)?.ok_or_else(|| {
        message!(
            "it has no JavaScript, TypeScript, Python, Rust, Go or Java outside its tests and scripts",
            "除测试和脚本外，没有找到 JavaScript、TypeScript、Python、Rust、Go 或 Java 代码"
        )
    })
}

/// The language with the most files comes first.
fn fit(survey: &Survey, languages: &[Language]) -> Result<Option<Vec<Draft>>, Message> {
    let holds = |file: &str, word: &str| {
        let view = survey.view.fresh();
        let file = view.locator.folder(&survey.root.join(file)).ok().filter(|file| view.boundary.admit(file).is_ok());
        file.and_then(|file| view.read_up_to(&file, MAX_SOURCE_BYTES).ok())
            .is_some_and(|text| text.content.contains(word))
    };
    let mut drafts = Vec::new();
    for Language { name, template, framework } in languages {
        let globs = globs_of(template);
        let files = Vec::from_iter(survey.files()?.filter(|file| glob::any_selects(&globs, |glob| glob.matches(file))));
        let is_used = |file: &&str| framework.is_none_or(|framework| holds(file, framework));
        if files.iter().any(is_used) {
            drafts.push((files.len(), Draft::new(name, template, &[])));
        }
    }
    drafts.sort_by_key(|(count, _)| Reverse(*count));
    Ok((!drafts.is_empty()).then(|| drafts.into_iter().map(|(_, draft)| draft).collect()))
}

fn globs_of(rule: &str) -> Vec<Glob> {
    let typed = header::parse(rule).ok().and_then(|document| document.get("files")?.list().ok());
    typed.iter().flatten().filter_map(|typed| Glob::trigger(typed, BareGlob::AnyDepth).ok()).collect()
}
