//! Calls of PowerShell, which is dsh's shell on Windows.

use super::World;
use serde_json::json;

#[test]
fn powershell_gets_quoted_text() {
    let mut world = World::new();
    world.venv("project/it's ’$x");
    world.try_call("set", json!({ "slot": "cli", "address": "venv:it's ’$x" })).unwrap();
    let shell = world.try_call("shell", json!({ "dialect": "pwsh" })).unwrap();
    let prelude = world.short(shell["prelude"].as_str().unwrap());
    let folders = if cfg!(windows) {
        "@/project/it''s ’’$x;@/project/it''s ’’$x/bin;"
    } else {
        "@/project/it''s ’’$x/bin:"
    };
    assert_eq!(prelude, format!("$env:PATH = '{folders}' + $env:PATH; "));
}

#[cfg(windows)]
#[test]
fn launchers_start_the_chosen_python_and_refuse_once_it_is_gone() {
    let mut world = World::new();
    let python = world.scratch.write("project/my tools/python.bat", "@echo chosen %*\r\n");
    world.env(&format!("python={}", python.display()));
    let run = |world: &mut World, line: &str| {
        let shell = world.try_call("shell", json!({ "dialect": "pwsh" })).unwrap();
        let folders = shell["prelude"].as_str().unwrap().split('\'').nth(1).unwrap();
        crate::support::Ran::of(std::process::Command::new("cmd").args(["/c", line]).env("PATH", folders))
    };
    run(&mut world, "python3 a").expect(0, &["chosen a"]);
    run(&mut world, "pip install x").expect(0, &["chosen -m pip install x"]);
    std::fs::remove_file(python).unwrap();
    run(&mut world, "pip install x").expect(127, &["is missing"]);
}
