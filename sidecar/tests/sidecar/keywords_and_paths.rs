//! How keywords, `@names` and paths are found in what the user typed.

use crate::support::seeded;
use dsh_sidecar::inject::words::{Prompts, fold, looks_like_path, path_words};
use proptest::prelude::*;

fn prompts(texts: &[&str]) -> Prompts {
    Prompts::new(&texts.iter().map(|text| text.to_string()).collect::<Vec<_>>())
}

#[test]
fn a_keyword_is_a_whole_word_except_in_scripts_without_spaces() {
    for (prompt, keyword, is_found) in [
        ("Write a MIGRATION.", "migration", true),
        ("migrations", "migration", false),
        ("my_migration", "migration", false),
        ("premigration, then migration", "migration", true),
        ("a pull\n  request", "Pull Request", true),
        ("in c++17", "c++", true),
        ("asp.net", ".net", true),
        ("ÜBER", "über", true),
        ("请写数据库迁移脚本", "迁移", true),
        ("用sql查询", "sql", true),
        ("用mysql查询", "sql", false),
    ] {
        assert_eq!(prompts(&[prompt]).has_keyword(&fold(keyword)), is_found, "{keyword} in {prompt}");
    }
    assert!(!prompts(&["a pull", "request"]).has_keyword("pull request"));
}

#[test]
fn a_mention_may_have_its_files_ending_and_no_more() {
    for (prompt, is_found) in [
        ("@sql", true),
        ("See @SQL.", true),
        ("(@sql.mdc)", true),
        ("@sql.instructions.md", true),
        ("按照@sql来写", true),
        ("@sqlite", false),
        ("@sql-style", false),
        ("@sql/core", false),
        ("@sql.py", false),
        ("me@sql", false),
    ] {
        assert_eq!(prompts(&[prompt]).has_mention("@sql"), is_found, "{prompt}");
    }
}

#[test]
fn paths_are_taken_out_of_a_sentence() {
    for (prompt, expected) in [
        ("Fix src/a.py, then (b.rs).", &["src/a.py", "b.rs"][..]),
        ("@src/a.py:12:3 and a.rs#L4-L9", &["src/a.py", "a.rs"]),
        ("[it](docs/a.md) --out=b.txt", &["docs/a.md", "b.txt"]),
        ("`my notes/a.md`", &["notes/a.md", "my notes/a.md"]),
        ("看 文档/说明.md。", &["文档/说明.md"]),
        ("请修改src/a.py的第三行", &["请修改src/a.py", "src/a.py"]),
        ("https://example.com/a.js is version 1.2 of the Makefile", &[]),
    ] {
        assert_eq!(path_words(prompt).filter(|word| looks_like_path(word)).collect::<Vec<_>>(), expected, "{prompt}");
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_prompt_gives_only_parts_of_itself_and_holds_its_own_words(prompt in "[a-cİß文é@./:#L1`\"(\\] \n]{0,30}") {
        prop_assert!(path_words(&prompt).all(|word| !word.is_empty() && prompt.contains(word)));
        let searched = prompts(&[&prompt]);
        prop_assert!(prompt.split_whitespace().all(|word| searched.has_keyword(&fold(word))));
    }
}
