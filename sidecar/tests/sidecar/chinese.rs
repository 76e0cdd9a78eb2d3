//! Answers in Chinese. The whole way through dsh is in tests/browser/chinese.test.js.

use crate::support::{Scratch, Sidecar};
use dsh_sidecar::{library_errors, message::Language, pattern, rules::config_file::Settings};
use serde_json::{Value, json};
use std::{fmt::Display, io};

fn in_chinese(text: impl Display) -> String {
    Language::Chinese.apply(|| text.to_string())
}

/// The whole answer, with its `result` or `error`.
fn ask(sidecar: &mut Sidecar, language: &str, method: &str, params: &Value) -> Value {
    sidecar.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params, "language": language }));
    sidecar.receive()
}

#[test]
fn a_mistake_in_the_settings_gets_its_position_and_the_librarys_words() {
    let disk = Scratch::new();
    for (text, in_english, expected) in [
        ("# nearby\nentries: [a", "line 2", "第 2 行第 10 列写法有误（原文：“unclosed bracket"),
        ("entries: [{path: [1]}]", "entries[0].path: invalid type", "值无效（原文：“entries[0].path: invalid type"),
    ] {
        let failure = Settings::from_file(&disk.write("project/c.yml", format!("{text}\n"))).unwrap_err();
        let english = failure.to_string();
        assert!(english.contains(in_english) && !english.contains("nearby"), "{english}");
        assert!(in_chinese(&failure).contains(expected), "{}", in_chinese(&failure));
    }
}

#[test]
fn a_pattern_or_a_system_error_gets_its_cause_or_is_quoted() {
    assert!(in_chinese(pattern::regex("(a").unwrap_err()).ends_with("写法有误（原文：“unclosed group”）"));
    assert!(in_chinese(pattern::javascript("(a").unwrap_err()).ends_with("（原文：“Unbalanced parenthesis”）"));

    let denied = io::Error::from(io::ErrorKind::PermissionDenied);
    assert_eq!(library_errors::io(&denied).english(), denied.to_string());
    assert_eq!(in_chinese(library_errors::io(&denied)), "没有权限");
    assert_eq!(in_chinese(library_errors::io(&io::Error::other("odd"))), "系统报告了错误（原文：“odd”）");
}

#[test]
fn what_the_model_may_read_stays_english_beside_its_translation() {
    let disk = Scratch::new();
    disk.write("project/.claude/rules/a.md", "---\nforbidCommands: ['^rm', '(']\naction: ask\n---\nAsk first.");
    let mut sidecar = disk.serve();
    let guards = json!({ "config": { "projectRules": true }, "session": { "id": "s", "cwd": disk.path("project") } });
    let call = json!({ "guards": guards, "call": { "id": "1", "name": "bash", "input": { "command": "rm a" } } });
    let [english, chinese] =
        ["en", "zh"].map(|language| ask(&mut sidecar, language, "gate/before", &call)["result"].take());
    let translation = chinese["ruling"]["translation"].as_str().unwrap();
    assert!(translation.contains("须经你批准") && translation.contains("无法执行"), "{translation}");
    assert_eq!((&chinese["ruling"]["text"], &chinese["chat"]), (&english["ruling"]["text"], &english["chat"]));
    assert!(english["ruling"]["translation"].is_null());

    let usage = json!({ "input": "nonsense" });
    let [english, chinese] = ["en", "zh"].map(|language| ask(&mut sidecar, language, "project/command", &usage));
    assert!(chinese["error"]["message"].as_str().unwrap().starts_with("用法"));
    assert_eq!(chinese["error"]["data"], json!({ "code": "usage", "english": english["error"]["message"] }));
    assert_eq!(english["error"]["data"], json!({ "code": "usage" }));
}
