//! Sending less: one section of a file, `exclude`, and links in place of texts.

use super::chat::{Chat, bodies, entry};
use crate::support::saved_variants;
use serde_json::json;

const GUIDE: &str = "---\ntitle: Guide\n---\n# Guide\n\n## SQL `style`\nUpper case.\n```\n# no heading\n```\n### Examples\nSELECT\n\n\
                     C# 与 .NET\n---\nPascal case.\n### Examples\nMain\n";
const SQL: &str = "## SQL `style`\nUpper case.\n```\n# no heading\n```\n### Examples\nSELECT";

fn sent(chat: &mut Chat, path: &str) -> String {
    chat.config = json!({ "entries": [entry(path, "system")] });
    let block = chat.system();
    bodies(&block).first().map_or_else(|| chat.reason(0), |body| body.to_string())
}

#[test]
fn a_heading_is_found_by_its_text_or_its_slug() {
    let chat = &mut Chat::listing([]);
    for (variant, bytes) in saved_variants(GUIDE) {
        chat.write("guide.md", bytes);
        assert_eq!(sent(chat, "guide.md#SQL style"), SQL, "{variant}");
    }
    for path in ["guide.md#sql-style", "guide.md # sql  STYLE ", "guide.md#SQL%20style"] {
        assert_eq!(sent(chat, path), SQL, "{path}");
    }
    assert_eq!(sent(chat, "guide.md#C# 与 .NET"), "C# 与 .NET\n---\nPascal case.\n### Examples\nMain");
    assert_eq!(sent(chat, "guide.md#SQL style/Examples"), "### Examples\nSELECT");
    assert_eq!(sent(chat, "guide.md#examples-1"), "### Examples\nMain");

    chat.write("guide.md#SQL style", "a file of that name");
    assert_eq!(sent(chat, "guide.md#SQL style"), "a file of that name");
}

#[test]
fn a_missing_or_ambiguous_heading_lists_the_ones_there_are() {
    let chat = &mut Chat::listing([]);
    chat.write("guide.md", GUIDE);
    let examples = ["Guide/SQL style/Examples", "Guide/C# 与 .NET/Examples"];
    assert_eq!(
        sent(chat, "guide.md#Rust"),
        format!("no heading \"Rust\"; there are: Guide, SQL style, {}, C# 与 .NET, {}", examples[0], examples[1])
    );
    assert_eq!(
        sent(chat, "guide.md#Examples"),
        format!("several headings are \"Examples\"; write one of: {}", examples.join(", "))
    );
    let typed = json!({ "cwd": chat.disk.path("project"), "typed": "guide.md#sq" });
    let completions = chat.sidecar.call("inject/complete", typed)["paths"].take();
    assert_eq!(completions, json!(["guide.md#SQL style", format!("guide.md#{}", examples[0])]));
}

#[test]
fn the_cap_and_the_edits_that_count_are_the_sections() {
    let mut chat = Chat::listing([entry("big.md#Small", "whenNeeded"), entry("big.md#Large", "whenNeeded")]);
    let big = |small: &str, filler: &str| format!("# Small\n{small}\n\n# Large\n{}", filler.repeat(87_000));
    chat.write("big.md", big("one", "x"));
    assert_eq!(bodies(&chat.say("go")), ["# Small\none"]);
    assert_eq!(chat.rows(), ["big.md#Small: injected", "big.md#Large: too-large"]);
    chat.write("big.md", big("one", "y"));
    assert_eq!(chat.say("go"), "");
    chat.write("big.md", big("two", "y"));
    assert_eq!(bodies(&chat.say("go")), ["# Small\ntwo"]);
}

#[test]
fn injected_finds_a_section_by_its_file_or_its_heading() {
    let mut chat =
        Chat::listing(["C#/guide.md#SQL style", "C#/guide.md#C# 与 .NET"].map(|path| entry(path, "whenNeeded")));
    chat.write("C#/guide.md", GUIDE);
    let mut found = |query: &str| {
        let answer = chat.describe(query);
        ["guide.md#SQL style\n  now:", "guide.md#C# 与 .NET\n  now:"].map(|story| answer.contains(story))
    };
    for query in ["guide", "guide.md", "C#/guide.md"] {
        assert_eq!(found(query), [true, true], "{query}");
    }
    for query in ["sql style", "#sql-style", "guide#sql-style", "C#/guide.md#SQL style"] {
        assert_eq!(found(query), [true, false], "{query}");
    }
    assert_eq!(found("c# 与 .net"), [false, true]);
    for query in ["C", "other.md#sql-style"] {
        assert_eq!(found(query), [false, false], "{query}");
    }
}

#[test]
fn an_import_can_name_a_section() {
    let mut chat = Chat::with_project_rules();
    chat.write("guide.md", GUIDE);
    chat.write("code.txt", "whole");
    chat.write(".claude/rules/a.md", "See @../../guide.md#sql-style, @../../code.txt#L1-2 and @../../guide.md#nope.");
    assert_eq!(bodies(&chat.say("go"))[1..], [SQL, "whole"]);
    assert_eq!(chat.rows()[3], "guide.md#nope: no-section");
}

#[test]
fn an_excluded_file_is_never_sent() {
    let mut chat = Chat::new(json!({
        "projectRules": true,
        "entries": [entry("docs", "whenNeeded"), entry("old.md", "whenNeeded")],
        "exclude": [".cursor/", "old.md", "/docs/drafts/**", "!docs/drafts/kept.md", "{bad"],
    }));
    for path in [".cursor/rules/a.mdc", "docs/a.md", "docs/drafts/b.md", "docs/drafts/kept.md", "old.md", "lib/old.md"]
    {
        chat.write(path, format!("---\nalwaysApply: true\n---\n{path}"));
    }
    chat.write(".claude/rules/a.md", "@../../lib/old.md");
    let injected: Vec<_> = chat.rows().into_iter().filter(|row| !row.ends_with(": excluded")).collect();
    assert_eq!(injected, ["docs/a.md: injected", "docs/drafts/kept.md: injected", ".claude/rules/a.md: injected"]);
    assert!(chat.warnings().contains("exclude: the pattern `{bad` is not understood"));
}

#[test]
fn cursors_links_become_paths_and_kiros_are_followed() {
    let mut chat = Chat::with_project_rules();
    let links = "[a](mdc:src/a.ts) [web](mdc:https:/example.com/x) `[b](mdc:b)`";
    chat.write(".cursor/rules/a.mdc", format!("---\nalwaysApply: true\n---\n{links}"));
    chat.write(".kiro/steering/api.md", "Follow #[[file:api/spec.yml]], not #[[file:.env]] or @../../other.md");
    for (path, text) in [("api/spec.yml", "spec"), (".env", "PRIVATE"), ("other.md", "other")] {
        chat.write(path, text);
    }
    let first = chat.say("go");
    assert_eq!(bodies(&first)[0], "[a](src/a.ts) [web](https://example.com/x) `[b](mdc:b)`");
    assert_eq!(bodies(&first)[2..], ["spec"]);

    chat.session = json!({ "cwd": chat.disk.path("project/api") });
    let from_below = chat.explain()["append"].to_string();
    let link = json!(format!("[a]({})", chat.disk.path("project").join("src/a.ts").display())).to_string();
    assert!(from_below.contains(link.trim_matches('"')), "{from_below}");
}
