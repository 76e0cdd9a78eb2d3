use super::{World, assert_has};
use crate::support::saved_variants;
use serde_json::{Value, json};

const STATE: &str = include_str!("../../../../tests/formats/envs/envsel-state.json");
const PINS: &str = include_str!("../../../../tests/formats/envs/envsel-pinned.json");
const DEFAULTS: &str = include_str!("../../../../tests/formats/envs/session-env-defaults.json");

#[test]
fn the_originals_state_opens_however_it_was_saved() {
    let mut world = World::new();
    for (variant, bytes) in saved_variants(STATE) {
        world.scratch.write("home/.dsh/envsel-state.json", bytes);
        world.become_session("not an object", &["linux"]);
        assert_eq!(
            [world.chosen("python"), world.chosen("r")],
            ["/srv/conda/envs/analysis", "/srv/R/4.4.1"],
            "{variant}"
        );
    }
    world.become_session("windows", &[]);
    let variables = json!({
        "DSH_ENV_PYTHON": "wsl.exe -d Ubuntu -- /opt/conda/bin/python",
        "DSH_ENV_CLI_PREFIX": "wsl:Ubuntu:/opt/conda",
    });
    let shell = world.try_call("shell", json!({ "dialect": "pwsh" })).unwrap();
    assert_eq!(shell, json!({ "variables": variables, "prelude": null, "command": null }));
    let context = world.call("context");
    assert_has(context["text"].as_str().unwrap(), "base (wsl, Ubuntu, Python). Use it for all Python work: wsl.exe -d");
    assert_has(context["text"].as_str().unwrap(), "/mnt/c/");
}

#[test]
fn what_is_written_has_the_originals_shape_and_keeps_the_rest() {
    let mut world = World::new();
    world.scratch.write("home/.dsh/envsel-state.json", STATE);
    world.venv("project/.venv");
    world.env("python=.venv");
    let python = world.text("project/.venv/bin/python");
    let mut expected: Value = serde_json::from_str(STATE).unwrap();
    expected["selections"]["s"] = json!({ "python": {
        "kind": "custom", "name": ".venv", "prefix": world.text("project/.venv"),
        "python": python, "rscript": null, "pythonCommand": python,
    } });
    assert_eq!(world.stored("envsel-state.json"), format!("{expected:#}\n"));
    world.env("python=");
    assert_eq!(world.stored("envsel-state.json"), STATE);
}

#[test]
fn the_originals_pins_open_and_stay() {
    let mut world = World::new();
    ["home/tools/Env", "home/tools/other", "new"].iter().for_each(|at| world.venv(at));
    world.scratch.write("home/.dsh/envsel-pinned.json", PINS);
    assert_eq!(
        world.listed(),
        ["custom:Env  (Python 3.11.7)  @/home/tools/Env", "custom:other  (Python 3.11.7)  @/home/tools/other"]
    );
    let why = if cfg!(windows) { "is not absolute" } else { "does not exist" };
    assert_has(&world.env("list"), &format!("Warning: The pinned path /srv/gone {why}."));
    world.env("add ../new");
    assert_has(
        &world.stored("envsel-pinned.json"),
        &format!(",\n  {{\n    \"path\": {}\n  }}\n]\n", json!(world.text("new"))),
    );
    world.env("unpin new");
    assert_eq!(world.stored("envsel-pinned.json"), PINS);
}

#[test]
fn the_defaults_file_opens() {
    let mut world = World::new();
    world.scratch.write("home/.dsh/session-env-defaults.json", DEFAULTS);
    world.session["workspace"] = "/srv/project".into();
    assert_eq!(world.chosen("python"), "/srv/project/.venv");
    world.become_session("does without", &[]);
    assert_eq!(world.chosen("python"), "");
}

#[test]
fn a_file_that_cannot_be_used_is_reported_and_kept() {
    let versioned =
        [&STATE[..200], r#"{"version":2}"#, r#"{"version":1,"selections":[],"workspaces":3}"#, "[1]", "null"];
    for (file, report, write, contents) in [
        ("envsel-state.json", "", "python=.venv", &versioned[..]),
        ("session-env-defaults.json", "", "default", &versioned[..]),
        ("envsel-pinned.json", "list", "add .venv", &["[{", "{}"][..]),
    ] {
        let mut world = World::new();
        world.venv("project/.venv");
        world.env("python=.venv");
        for content in contents {
            world.scratch.write(format!("home/.dsh/{file}"), content);
            assert_has(&world.env(report), &format!("Warning: @/home/.dsh/{file} cannot be used"));
            assert_has(&world.refusal(write), &format!("corrupt-state: @/home/.dsh/{file}"));
            assert_eq!(world.stored(file), *content);
        }
        world.scratch.write(format!("home/.dsh/{file}"), " \n");
        assert!(!world.env(write).contains("Warning"));
    }
}

#[test]
fn a_damaged_entry_costs_only_its_slot() {
    let mut world = World::new();
    world.scratch.write("home/.dsh/envsel-state.json", STATE.replace(r#""prefix": "/srv/R/4.4.1","#, ""));
    world.become_session("linux", &[]);
    assert_eq!(world.chosen("python"), "/srv/conda/envs/analysis");
    assert_has(&world.env(""), "Warning: The stored R environment is ignored: missing field `prefix`");
}

#[test]
fn processes_lose_none_of_each_others_writes() {
    let mut world = World::new();
    world.conda("home/.conda/envs/all", &["bin/python", "bin/Rscript"]);
    let slots = ["python", "r", "cli"];
    std::thread::scope(|threads| {
        for slot in slots {
            let mut sidecar = World::serve(&world.scratch, &[]);
            threads.spawn(move || {
                for id in 0..15 {
                    sidecar.call(
                        "envs/set",
                        json!({ "session": { "id": id.to_string() }, "slot": slot, "address": "all" }),
                    );
                }
            });
        }
    });
    for id in 0..15 {
        world.become_session(&id.to_string(), &[]);
        assert_eq!(slots.map(|slot| world.chosen(slot)), ["@/home/.conda/envs/all"; 3]);
    }
}
