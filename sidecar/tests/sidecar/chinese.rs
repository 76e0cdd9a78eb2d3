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

/// The causes are recognised by the libraries' words, so this also notices an update that rewords them.
#[test]
fn a_mistake_in_the_settings_gets_its_position_and_cause() {
    let disk = Scratch::new();
    for (text, expected) in [
        ("entries: [a", "第 1 行第 10 列：有一个 [ 或 { 没有闭合"),
        ("a: \"x", "第 1 行第 4 列：有一个引号没有闭合"),
        ("a: 1\n  b: 2", "第 2 行第 4 列：这里不能有冒号"),
        ("a:\n\t- b", "不能使用制表符"),
        ("a: 1\na: 2", "第 2 行第 1 列：有一个键出现了两次"),
        ("a: **/x", "以 * 开头的文本"),
        ("a: @x", "以这个字符开头的文本"),
        ("a: \"\\q\"", "反斜杠需要写两次"),
        ("a: 1\nb\nc: 2", "缺少冒号"),
        ("a:\n  - b: 1\n - b: 2", "第 3 行第 2 列：缩进"),
        ("entries: 3", "entries：应当是列表"),
        ("entries: [3]", "entries[0]：应当是由键和值组成的映射"),
        ("entries: [{path: [1]}]", "entries[0].path：应当是文本"),
        ("entries: [{mode: x}]", "entries[0].mode：应当是以下之一：`system`、`everyRound`、`agents`、`whenNeeded`"),
        ("maxFileBytes: -1", "maxFileBytes：应当是不小于 0 的整数"),
        ("projectRules: 1", "projectRules：应当是布尔值"),
    ] {
        let problem = in_chinese(Settings::from_file(&disk.write("project/c.yml", format!("{text}\n"))).unwrap_err());
        assert!(problem.contains(expected) && !problem.contains("原文"), "{text}: {problem}");
    }
}

#[test]
fn a_pattern_or_a_system_error_gets_its_cause_or_is_quoted() {
    for (written, expected) in [
        ("(a", "( 没有闭合"),
        ("a)", "没有对应的 ("),
        ("[a", "[ 没有闭合"),
        ("*a", "缺少要重复的内容"),
        ("a{2", "重复次数"),
        ("(?=a)", "环视"),
        (r"(a)\1", "反向引用"),
        (r"\y", "无法识别"),
        ("[z-a]", "字符范围"),
        (r"\p{Nope}", "（原文：“Unicode property not found”）"),
    ] {
        let problem = in_chinese(pattern::regex(written).unwrap_err());
        assert!(problem.contains(expected), "{written}: {problem}");
    }
    assert!(in_chinese(pattern::javascript("(a").unwrap_err()).ends_with("圆括号不成对"));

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
    let mut context =
        json!({ "config": { "projectRules": true }, "session": { "id": "s", "cwd": disk.path("project") } });
    let step = json!({ "context": context });
    let [english, chinese] = ["en", "zh"].map(|language| ask(&mut sidecar, language, "guard/step", &step));
    for stored in ["guards", "kept", "state"] {
        assert_eq!(chinese["result"][stored].as_str().unwrap(), english["result"][stored]);
    }

    context["guards"] = english["result"]["guards"].clone();
    let call = json!({ "context": context, "tool": "bash", "arguments": { "command": "rm a" } });
    let [english, mut chinese] = ["en", "zh"].map(|language| ask(&mut sidecar, language, "guard/call", &call));
    for (holder, words) in [("/result", "须经你批准"), ("/result/failedGuards/0", "没有闭合")] {
        let translation = chinese.pointer_mut(holder).unwrap().as_object_mut().unwrap().shift_remove("translation");
        assert!(translation.unwrap().as_str().unwrap().contains(words));
    }
    assert_eq!(chinese, english);

    let usage = json!({ "input": "nonsense" });
    let [english, chinese] = ["en", "zh"].map(|language| ask(&mut sidecar, language, "project/command", &usage));
    assert!(chinese["error"]["message"].as_str().unwrap().starts_with("用法"));
    assert_eq!(chinese["error"]["data"], json!({ "code": "usage", "english": english["error"]["message"] }));
    assert_eq!(english["error"]["data"], json!({ "code": "usage" }));
}
