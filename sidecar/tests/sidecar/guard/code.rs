//! `forbidCode`. tests/shim/code-patterns.test.js compares its matches with those of the ast-grep program.

use super::chat::{Chat, has, text};
use serde_json::{Value, json};

const RULE: &str = ".dsh/rules/code.md";

fn rule(keys: &str) -> String {
    format!("---\n{keys}\n---\nUse the logger.\n")
}

fn chat(keys: &str, files: &[(&str, &str)]) -> Chat {
    Chat::new(&[&[(RULE, rule(keys).as_str())], files].concat())
}

fn judge_write(chat: &mut Chat, path: &str, content: &str) -> Value {
    chat.judge("write", json!({ "file_path": path, "content": content }))
}

/// Each error of `check --since HEAD` and in the rules, as `code path:line message`.
fn errors(chat: &Chat) -> Vec<String> {
    let report = chat.scratch.run(&["check", "--since", "HEAD", ".dsh", "--format", "json"]).json();
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
    let line = |one: &Value| {
        format!("{} {}:{} {}", text(&one["code"]), text(&one["path"]), one["line"], text(&one["message"]))
    };
    findings.map(line).collect()
}

#[test]
fn each_language_refuses_the_code_and_lets_its_mention_through() {
    let go = |body: &str| format!("package a\nfunc f() {{\n{body}\n}}\n");
    let java = |body: &str| format!("class A {{ void f() {{\n{body}\n}} }}\n");
    for (path, pattern, mistake, twin) in [
        ("a.js", "console.log($$$)", "console\n  .log(\n1)", "// console.log(1)\nf('console.log(1)')"),
        ("a.jsx", "<img $$$ />", "f(<img src='a' />)", "f(<Image alt='<img />' />)"),
        ("a.mjs", "debugger", "if (a) debugger", "const debuggers = 'debugger'"),
        ("a.ts", "$X as any", "const a = <T>(b as any)", "const a = b as anything // as any"),
        ("a.tsx", "$X.findUnique($$$)", "<p>{db.user.findUnique({})}</p>", "<p>db.user.findUnique()</p>"),
        ("a.ts", "$A === $A", "if (a.b === a.b) f()", "if (a.b === a.c) f()"),
        ("a.ts", "import $A from \"$M\"", "import a from \"a\"", "export { a } from \"a\""),
        ("a.py", "print($$$)", "def f():\n    print(1)", "# print(1)\npprint('print(1)')"),
        ("a.py", "from $M import *", "from a.b import *", "from a.b import c"),
        ("a.rs", "$X.unwrap()", "fn f() { g().unwrap(); }", "fn f() { g().unwrap_or(1); } // g().unwrap()"),
        ("a.rs", "unsafe { $$$ }", "fn f() { unsafe { g() } }", "#![forbid(unsafe_code)]"),
        ("a.go", "fmt.Println($$$)", &go("fmt.Println(1)"), &go("log.Println(\"fmt.Println(1)\")")),
        ("a.go", "os.Exit(1)", &go("os.Exit(1)"), &go("os.Exit(10)")),
        ("a.go", "[]byte($X)", &go("g([]byte(s))"), &go("g([]byte{1})")),
        ("A.java", "$E.printStackTrace()", &java("e.printStackTrace();"), &java("e.printStackTrace(log);")),
    ] {
        let mut chat = chat(&format!("forbidCode: '{pattern}'"), &[]);
        has(&text(&judge_write(&mut chat, path, mistake)["refusal"]), &format!("pattern `{pattern}`"));
        for (path, content) in [(path, twin), ("notes.md", mistake)] {
            let verdict = judge_write(&mut chat, path, content);
            assert!(verdict["refusal"].is_null() && verdict["question"].is_null(), "{pattern}: {verdict}");
        }
    }
}

#[test]
fn only_new_matches_count_and_only_a_waiver_lifts_one() {
    let old = "function f(a) {\n  console.log('old', a)\n}\n";
    let mut chat = chat("files: ['src/**']\nforbidCode: ['console.log($$$)']", &[("src/a.js", old)]);
    for (content, line) in [
        ("function f(b) {\n  g()\n  console.log(\n    \"old\",\n    b,\n  );\n}\n".to_owned(), None),
        (format!("{old}console.log(2)\n"), Some(4)),
        (format!("{old}// ast-grep-ignore\nconsole.log(2) // ast-grep-ignore\n"), Some(5)),
        (format!("{old}function g( {{ ]\nlet = ;\nconsole.log(2)\n"), Some(6)),
        (format!("\u{feff}{old}const 名 = '字'\nconsole.log(名)\n").replace('\n', "\r\n"), Some(5)),
    ] {
        let refusal = text(&judge_write(&mut chat, "src/a.js", &content)["refusal"]);
        match line {
            Some(line) => has(&refusal, &format!("- src/a.js:{line}: the line `console.log(")),
            None => assert_eq!(refusal, ""),
        }
    }
    let edit = json!({ "file_path": "src/a.js", "old_string": "(a) {", "new_string": "(a = console.log()) {" });
    has(&text(&chat.judge("edit", edit)["refusal"]), "src/a.js:1");
    let waived = judge_write(&mut chat, "src/b.js", "// dsh-allow code: it is a CLI\nconsole.log(1)\n");
    assert!(waived["refusal"].is_null());
    has(&text(&waived["question"]), "waives the rule");
    assert_eq!(chat.refusal("echo 'console.log(1)' > tool.js"), "");
}

#[test]
fn a_scan_and_check_find_what_a_program_wrote() {
    let mut chat = chat("forbidCode: ['$X.unwrap()']", &[("a.rs", "fn f() { a.unwrap(); }\n")]);
    assert_eq!(chat.unseen("echo '// b.unwrap()' >> a.rs"), "");
    assert_eq!(errors(&chat), [""; 0]);
    has(&chat.unseen("echo 'fn g() { b.unwrap().unwrap().unwrap(); }' >> a.rs"), "a.rs:3");
    has(&errors(&chat).concat(), "forbidden-line a.rs:3");
    chat.unseen("echo 'fn h() {}' >> a.rs");
    chat.told();
    chat.stop(3);
    has(&chat.told(), "a.rs:3");
    chat.unseen("sed -i 3d a.rs");
    assert_eq!(errors(&chat), [""; 0]);
}

#[test]
fn a_pattern_that_could_never_match_is_a_bad_guard() {
    let deep = format!("forbidCode: '{}a'", "!".repeat(4_000));
    for (keys, path, cause) in [
        ("forbidCode: 'console.log($$$'", "a.js", "not one whole expression"),
        ("forbidCode: 'f($A'", "a.js", "`f($A` is not understood"),
        ("forbidCode: 'a(); b()'", "a.js", "not one whole expression"),
        ("forbidCode: '$X'", "a.js", "not one whole expression"),
        ("forbidCode: '$$$'", "a.js", "not one whole expression"),
        (&deep, "a.js", "not one whole expression"),
        ("forbidCode: 'def $F(): $$$'\nfiles: ['*.{ts,tsx}']", "a.ts", "declaration in TypeScript, TSX"),
        (
            "forbidCode: 'puts($$$)'\nfiles: ['app/**/*.{rb,erb}', 'schema.sql', '!*.js']",
            "schema.sql",
            "reads only JavaScript",
        ),
    ] {
        let mut chat = chat(keys, &[]);
        let found = errors(&chat).join("\n");
        has(&found, &format!("bad-guard {RULE}:2"));
        has(&found, cause);
        has(&text(&judge_write(&mut chat, path, "x")["question"]), cause);
    }
    for files in
        ["src", "'*.{rb,py}'", "'*.[jt]s'", "'*.test.*'", "'{lib/*.rb,web/**}'", ".github", "app.core/", "'!*.rb'"]
    {
        assert_eq!(errors(&chat(&format!("forbidCode: 'f($$$)'\nfiles: [{files}]"), &[])), [""; 0], "{files}");
    }
}

#[test]
fn a_file_past_a_limit_is_put_to_the_user_and_still_held_to_other_guards() {
    let nested = |depth: usize| format!("{}a{}", "[".repeat(depth), "]".repeat(depth));
    let compared = |depth: usize| format!("{0} === {0}\n", nested(depth));
    let mut chat = chat("forbidCode: ['$A === $A']\nforbid: TODO", &[]);
    has(&text(&judge_write(&mut chat, "a.js", &compared(495))["refusal"]), "a.js:1");
    let padded = format!("/* {} */ a === a\n", "x ".repeat(600_000));
    for content in [compared(501), compared(100_000), padded] {
        let limits = "the file is over 1 MiB, nests over 5000 levels deep (500 for";
        has(&text(&judge_write(&mut chat, "a.js", &content)["question"]), limits);
        has(&text(&judge_write(&mut chat, "a.js", &format!("{content}// TODO"))["refusal"]), "`TODO`");
        chat.scratch.write("project/a.js", &content);
        has(&errors(&chat).concat(), &format!("not-checked a.js:1 its code was not checked: {limits}"));
        chat.as_user("rm a.js");
    }
    chat.scratch.write("deep", compared(501));
    chat.told();
    chat.unseen("cp ../deep b.js");
    has(&chat.told(), "The change of b.js cannot be checked for forbidden code");
}

#[test]
fn a_long_chain_is_judged_unless_a_pattern_compares_code() {
    let chain = |last: &str| format!("class A {{ String s = {}{last}; }}", "f() + ".repeat(4_900));
    let mut chat = chat("forbidCode: ['f($A)']", &[]);
    has(&text(&judge_write(&mut chat, "A.java", &chain("f(1)"))["refusal"]), "A.java:1");
    let verdict = judge_write(&mut chat, "A.java", &chain("f()"));
    assert!(verdict["refusal"].is_null() && verdict["question"].is_null(), "{verdict}");
}

#[test]
fn except_lets_a_piece_of_code_through() {
    let mut chat = chat("forbidCode: ['console.$M($$$)']\nexcept: ['^console\\s*\\.error']", &[]);
    for (content, is_refused) in
        [("f(console\n  .error(1))", false), ("f(console.log(1))", true), ("f(console.error(1), console.log(1))", true)]
    {
        assert_eq!(judge_write(&mut chat, "a.js", content)["refusal"].is_string(), is_refused, "{content}");
    }
}

#[test]
fn a_huge_file_without_a_patterns_words_needs_no_parse() {
    let mut chat = chat("forbidCode: ['console.log($$$)']", &[]);
    let verdict = judge_write(&mut chat, "a.js", &"console.error(1)\n".repeat(100_000));
    assert!(verdict["refusal"].is_null() && verdict["question"].is_null(), "{verdict}");
}

#[test]
fn examples_are_read_in_the_language_that_fits() {
    let keys = "forbidCode: ['print($$$)', 'unsafe { $$$ }']\n\
        refuses: ['print(1)', 'unsafe { f() }', 'pprint(1)']\n\
        allows: ['# print(1)', '// print(1)', 'f(\"print(1)\")', 'print(2)']";
    let mut chat = chat(keys, &[]);
    insta::assert_snapshot!(errors(&chat).join("\n"), @r"
    failed-example .dsh/rules/code.md:3 `pprint(1)` should be refused, but no pattern matches it
    failed-example .dsh/rules/code.md:4 `print(2)` should be allowed, but `print($$$)` matches it
    ");
    for (path, is_refused) in [("a.py", true), ("a.rb", false)] {
        assert_eq!(chat.write(path, "print(1)")["refusal"].is_string(), is_refused, "{path}");
    }
}

proptest::proptest! {
    #![proptest_config(crate::support::seeded(100))]

    #[test]
    fn an_edited_text_has_the_matches_of_a_fresh_one(edits in proptest::collection::vec((0..400usize, 0..12usize, 0..8usize), 1..6)) {
        use dsh_sidecar::syntax::{Code, CodePattern, Language};
        let pattern = CodePattern::new("f($$$)", &[Language::TypeScript]).unwrap();
        let matches = |text: &str| pattern.find(&Code::new(text), Language::TypeScript).unwrap();
        let mut text = "function g() {\n  f(1, `${f(2)}`) /* f(3) */\n}\n".repeat(10);
        for (at, removed, piece) in edits {
            matches(&text);
            let at = at.min(text.len());
            text.replace_range(at..text.len().min(at + removed), ["", "f(4);", "/*", "*/", "`", "\n", "//", "}"][piece]);
            let edited = matches(&text);
            // After a text that shares nothing, and with another key in the cache of trees.
            matches("f()");
            proptest::prop_assert_eq!(edited, matches(&format!("{text} ")));
        }
    }
}
