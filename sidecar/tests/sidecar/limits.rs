//! Each stated limit, just past its value, in a process that may not have more than 512 MiB where Linux can see to that.

use crate::{
    inject::chat::{Chat, entry},
    support::Sidecar,
};
use serde_json::json;
use std::{fs, process::Command};

fn capped(entries: impl IntoIterator<Item = serde_json::Value>) -> Chat {
    let mut chat = Chat::listing(entries);
    if !cfg!(target_os = "linux") {
        return chat;
    }
    let plain = chat.disk.command();
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -d 524288 && exec \"$@\" serve", "sh"]).arg(plain.get_program()).args(plain.get_args());
    chat.sidecar = Sidecar::start(shell.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?)))));
    chat
}

#[test]
fn a_line_past_64_mib() {
    let mut chat = capped([]);
    chat.sidecar.send("x".repeat((64 << 20) + 1));
    assert!(chat.sidecar.receive()["error"]["message"].as_str().unwrap().contains("limit of 64 MiB"));
    assert_eq!(chat.sidecar.call("sidecar/ping", json!({})), json!({}));
}

#[test]
fn settings_past_theirs() {
    let mut chat = capped([]);
    for (config, limit) in [
        (json!({ "maxFileBytes": (4 << 20) + 1 }), "4 MiB"),
        (json!({ "maxTotalBytes": (4 << 20) + 1 }), "4 MiB"),
        (json!({ "entries": vec![entry("a.md", "system"); 1001] }), "limit of 1000"),
    ] {
        let refusal = chat.sidecar.try_call("inject/step", json!({ "config": config })).unwrap_err();
        assert!(refusal["message"].as_str().unwrap().contains(limit), "{refusal}");
    }
}

#[test]
fn files_past_the_largest_caps() {
    let mut chat = capped(["over.md", "huge.md", "full.md", "more.md"].map(|path| entry(path, "system")));
    (chat.config["maxFileBytes"], chat.config["maxTotalBytes"]) = (json!(4 << 20), json!(4 << 20));
    chat.write("over.md", "x".repeat((4 << 20) + 1));
    fs::File::create(chat.disk.path("project/huge.md")).unwrap().set_len(8 << 30).unwrap();
    chat.write("full.md", "x".repeat(4 << 20));
    chat.write("more.md", "y");
    assert_eq!(chat.rows(), ["over.md: too-large", "huge.md: too-large", "full.md: injected", "more.md: over-total"]);
}

#[test]
fn an_entry_past_its_files_and_its_names() {
    let mut chat = capped([entry("many", "whenNeeded"), entry("wide/**/*.md", "whenNeeded")]);
    for (folder, ending, count) in [("many", "md", 10_001), ("wide", "ts", 200_001)] {
        let folder = chat.disk.path("project").join(folder);
        fs::create_dir(&folder).unwrap();
        // Links to a few files are much quicker to make than new ones.
        let path = |number: usize| folder.join(format!("{number}.{ending}"));
        (0..10).for_each(|number| fs::write(path(number), "x").unwrap());
        (10..count).for_each(|number| fs::hard_link(path(number % 10), path(number)).unwrap());
    }
    assert_eq!(chat.rows(), ["many: too-many-files", "wide/**/*.md: too-many-names"]);
}

#[test]
fn imports_past_five_deep() {
    let mut chat = capped([json!({ "path": "0.md", "mode": "system", "imports": true })]);
    (0..8).for_each(|depth| chat.write(&format!("{depth}.md"), format!("See @{}.md", depth + 1)));
    assert_eq!(chat.rows()[5..], ["5.md: injected", "6.md: too-deep"]);
}

/// Within every limit, but together more than the cap.
#[test]
fn the_largest_files_by_the_hundred_are_not_all_held() {
    let mut chat = capped([entry("big", "whenNeeded")]);
    chat.config["maxFileBytes"] = json!(4 << 20);
    let first = chat.disk.write("project/big/0.md", "x".repeat(4 << 20));
    (1..200).for_each(|number| fs::hard_link(&first, first.with_file_name(format!("{number}.md"))).unwrap());
    assert!(chat.reason(199).contains("limit of 128 MiB"));
}

#[cfg(target_os = "linux")]
#[test]
fn no_script_of_4_mib_takes_much_memory() {
    let filled = |piece: &str| piece.repeat(((4 << 20) - 2_000) / piece.len());
    let words = "a ".repeat(45_000);
    for script in [
        format!("cat {}", filled("a ")),
        format!("cat {}", filled("$a")),
        format!("a='{}'; cat $a", filled("a ")),
        format!("{}cat {words}", "sudo ".repeat(30)),
        format!("{}cat {words}", "eval ".repeat(30)),
        format!("{}{}", "eval ".repeat(30), filled("a")),
        format!("{}{}", "$(".repeat(30), filled("a")),
        format!("{}{}", "cat <<E\n$(".repeat(30), filled("a")),
        format!("{}psql <<E\n{}E", "sudo ".repeat(20), filled("a b\n")),
    ] {
        let mut chat = capped([json!({ "path": "a.md", "mode": "system", "when": { "commands": ["^rm"] } })]);
        chat.write("a.md", "A");
        let call = json!({ "tool": "bash", "arguments": { "command": format!("rm x; {script}") } });
        assert_eq!(chat.preview(&[], &[call])["messages"][0]["source"]["frame"], "whenNeeded");
        let status = fs::read_to_string(format!("/proc/{}/status", chat.sidecar.child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")).unwrap();
        assert!(peak.parse::<u32>().unwrap() < 160 << 10, "{peak} kB for {}", &script[..40]);
    }
}
