//! `dsh-sidecar rule`: the recipes, trying a call, and the schema of a header.

mod fitting;
#[cfg(unix)]
mod real_git;
mod trying;

use crate::support::Scratch;

/// What `rule try` answers, by a word such as `refuse`.
#[track_caller]
fn verdict(scratch: &Scratch, flags: &[&str]) -> String {
    let ran = scratch.run(&[&["rule", "try", "--json"], flags].concat());
    let verdict = ran.json()["verdict"].as_str().unwrap().to_owned();
    assert_eq!(ran.code, i32::from(verdict == "refuse" || verdict == "ask"), "{ran:?}");
    verdict
}
