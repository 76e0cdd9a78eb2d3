//! The one way to change a user's file. Edits from several processes are in hooks_edit.rs.

use crate::support::{Scratch, saved_variants};
use dsh_sidecar::failure::ErrorCode;
use dsh_sidecar::{
    failure::{Failure, Result},
    files::{
        edit::{self, Edit, Expect},
        header_edit::set_field,
        json,
    },
};
use serde_json::json;
use std::{fs, path::Path};

fn replace(path: &Path, from: &str, to: &str) -> Result<String> {
    Edit::default().apply(path, |text| Ok(text.unwrap_or(from).replace(from, to)))
}

fn names_beside(path: &Path) -> Vec<String> {
    let entries = fs::read_dir(path.parent().unwrap()).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn the_encoding_and_line_ends_stay() {
    let scratch = Scratch::new();
    for ((name, before), (_, after)) in saved_variants("甲\nold\n").into_iter().zip(saved_variants("甲\nnew\n😀\n"))
    {
        let path = scratch.write("a/file", before);
        assert_eq!(edit::load(&path, 100).unwrap().unwrap().text, "甲\nold\n", "{name}");
        let version = replace(&path, "old", "new\n😀").unwrap();
        assert_eq!(fs::read(&path).unwrap(), after, "{name}");
        assert_eq!(edit::load(&path, 100).unwrap().unwrap().version, version, "{name}");
    }
}

#[test]
fn with_mixed_line_ends_each_kept_line_keeps_its_own() {
    let scratch = Scratch::new();
    let path = scratch.write("a/file", "a\r\nb\nc\r\nd\r\nend");
    replace(&path, "c", "x\ny").unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), "a\r\nb\nx\r\ny\r\nd\r\nend");
}

#[test]
fn a_version_that_is_not_on_disk_is_refused() {
    let scratch = Scratch::new();
    let path = scratch.write("a/file", "one");
    let version = edit::load(&path, 100).unwrap().unwrap().version;
    let save = |expect| Edit { expect, ..Edit::default() }.apply(&path, |_| Ok("mine".into()));
    fs::write(&path, "two").unwrap();
    assert_eq!(save(Expect::Version(&version)).unwrap_err().code, ErrorCode::Conflict);
    assert_eq!(save(Expect::Absent).unwrap_err().code, ErrorCode::Exists);
    assert_eq!(fs::read_to_string(&path).unwrap(), "two");

    fs::remove_dir_all(scratch.path("a")).unwrap();
    assert_eq!(save(Expect::Version(&version)).unwrap_err().code, ErrorCode::Conflict);
    assert!(!scratch.path("a").exists());
}

#[test]
fn a_refused_edit_leaves_the_file_and_nothing_else() {
    let scratch = Scratch::new();
    let path = scratch.write("a/file", "kept");
    let small = Edit { cap: 8, ..Edit::default() };
    assert_eq!(small.apply(&path, |_| Ok("far too long".into())).unwrap_err().code, ErrorCode::TooLarge);
    assert_eq!(small.apply(&path, |_| Ok("a\0b".into())).unwrap_err().code, ErrorCode::Undecodable);
    assert_eq!(small.apply(&path, |_| Err(Failure::new(ErrorCode::Busy, "no"))).unwrap_err().code, ErrorCode::Busy);
    assert_eq!(fs::read_to_string(&path).unwrap(), "kept");
    assert_eq!(names_beside(&path), ["file"]);

    let latin1 = scratch.write("a/file", b"caf\xe9");
    assert_eq!(replace(&latin1, "c", "k").unwrap_err().code, ErrorCode::Undecodable);
    assert_eq!(fs::read(latin1).unwrap(), b"caf\xe9");
}

#[test]
fn the_next_edit_clears_up_after_a_crash() {
    let scratch = Scratch::new();
    scratch.write("a/.dsh-sidecar.tmp", "half of someth");
    scratch.write("a/.file.backup", "the user's own");
    let path = scratch.write("a/file", "old");
    replace(&path, "old", "new").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    assert_eq!(names_beside(&path), [".file.backup", "file"]);
}

#[test]
fn a_link_stays_a_link_and_its_target_changes() {
    let scratch = Scratch::new();
    let target = scratch.write("dotfiles/real", "old");
    scratch.link("between", "dotfiles/real");
    let link = scratch.link("a/file", "between");
    replace(&link, "old", "new").unwrap();
    assert!(link.is_symlink() && scratch.path("between").is_symlink());
    assert_eq!(fs::read_to_string(target).unwrap(), "new");

    let dangling = scratch.path("a/dangling");
    crate::system::symlink("../dotfiles/later", &dangling);
    replace(&dangling, "old", "made").unwrap();
    assert!(dangling.is_symlink());
    assert_eq!(fs::read_to_string(scratch.path("dotfiles/later")).unwrap(), "made");

    let looping = scratch.link("a/loop", "a/loop");
    assert!(replace(&looping, "a", "b").unwrap_err().message.english().contains("loop"));
}

#[test]
fn renaming_and_deleting_touch_a_link_and_not_its_target() {
    let scratch = Scratch::new();
    let target = scratch.write("a/target", "kept");
    let link = scratch.link("a/link", "a/target");
    assert_eq!(edit::rename(&link, "target").unwrap_err().code, ErrorCode::Exists);
    let renamed = edit::rename(&link, "other").unwrap();
    assert!(renamed.is_symlink());
    edit::remove(&renamed).unwrap();
    assert_eq!(edit::remove(&renamed).unwrap_err().code, ErrorCode::Missing);
    assert_eq!(names_beside(&target), ["target"]);
    assert_eq!(fs::read_to_string(target).unwrap(), "kept");
}

#[cfg(unix)]
#[test]
fn permissions_stay() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = Scratch::new();
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    for wanted in [0o600, 0o664, 0o755, 0o444] {
        let path = scratch.write(format!("a/{wanted}"), "old");
        fs::set_permissions(&path, fs::Permissions::from_mode(wanted)).unwrap();
        let outcome = replace(&path, "old", "new");
        assert_eq!(mode(&path), wanted);
        assert_eq!(outcome.is_err_and(|failure| failure.message.english().contains("read-only")), wanted == 0o444);
    }
    Edit { private: true, ..Edit::default() }.apply(&scratch.path("a/secret"), |_| Ok("x".into())).unwrap();
    assert_eq!(mode(&scratch.path("a/secret")), 0o600);
    replace(&scratch.path("a/plain"), "a", "b").unwrap();
    assert_eq!(mode(&scratch.path("a/plain")), mode(&scratch.write("a/usual", "")));
}

fn set(path: &Path, key: &str, value: serde_json::Value) -> Result<String> {
    json::edit(path, Edit::default(), |root, _| {
        json::set(root, key, &value);
        Ok(())
    })
}

#[test]
fn a_json_edit_changes_only_what_differs() {
    let scratch = Scratch::new();
    let before =
        "// mine\n{\n\t\"z\": 1e3, /* why */\n\t\"a\": {\n\t\t\"keep\": \"\\u00e9\", // note\n\t\t\"n\": 1,\n\t},\n}\n";
    let path = scratch.write("a/x.json", before);
    set(&path, "a", json!({ "n": 2, "keep": "é" })).unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), before.replace("\"n\": 1", "\"n\": 2"));
}

#[test]
fn a_json_file_without_a_value_is_an_empty_object() {
    let scratch = Scratch::new();
    for text in ["", " \n\n", "\u{feff}", "// only this\n", "// no line end"] {
        let path = scratch.write("a/x.json", text);
        assert!(json::load(&path).unwrap().unwrap().object.is_empty(), "{text:?}");
        set(&path, "a", json!([1, "\"\n"])).unwrap();
        assert_eq!(json::load(&path).unwrap().unwrap().object["a"], json!([1, "\"\n"]), "{text:?}");
        assert!(fs::read_to_string(path).unwrap().contains(text.trim()), "{text:?}");
    }
}

#[test]
fn a_malformed_json_file_is_never_overwritten_and_its_line_is_named() {
    let scratch = Scratch::new();
    for text in
        ["{\n\"a\": 1\n\"b\": 2}", "{\n\n\"a\": nope}", "\n\n[]", "{\"a\": {\"b\": 1,\n\n\"b\": 2}}", "{}\n\n{}"]
    {
        let path = scratch.write("a/x.json", text);
        let failure = set(&path, "c", json!(1)).unwrap_err();
        assert_eq!(failure.code, ErrorCode::Malformed);
        assert!(
            failure.message.english().contains("line 2") || failure.message.english().contains("line 3"),
            "{failure}"
        );
        assert_eq!(json::load(&path).unwrap_err(), failure);
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}

#[test]
fn a_header_field_changes_alone() {
    for (before, value, after) in [
        ("Body\n", Some("false"), "---\nenabled: false\n---\nBody\n"),
        ("---\nenabled: false\n---\nBody\n", None, "Body\n"),
        ("Body\n", None, "Body\n"),
        ("---\na: [x] [y]\n---\n\nBody\n---\n", Some("false"), "---\na: [x] [y]\nenabled: false\n---\n\nBody\n---\n"),
        ("---\nEnabled : yes # why\n# c\nb: 1\n---\nB", Some("false"), "---\nEnabled : false # why\n# c\nb: 1\n---\nB"),
        ("\n---\nenabled:\n  no\n\nb: 1\n---", None, "\n---\n\nb: 1\n---"),
    ] {
        assert_eq!(set_field(before, "enabled", value).unwrap(), after);
    }
    assert!(set_field("---\na: 1\nBody", "enabled", Some("false")).is_err());
}
