//! Calls of bash, which dsh has on every system but Windows.

use super::{World, assert_has};
use crate::support::seeded;
use proptest::prelude::*;
use serde_json::json;
use std::{fs, process::Command};

fn bash(world: &World, script: &str) -> String {
    let mut bash = Command::new("bash");
    bash.args(["-c", &format!("exec 2>&1; {script}")]).env_clear().env("PATH", World::search_path(&world.scratch));
    let output = bash.env("VIRTUAL_ENV", "/outer").output().unwrap();
    world.short(String::from_utf8(output.stdout).unwrap().trim_end())
}

fn run(world: &mut World, command: &str) -> String {
    let shell = world.try_call("shell", json!({ "dialect": "bash" })).unwrap();
    bash(world, &format!("{}{command}", shell["prelude"].as_str().unwrap_or_default()))
}

fn persistent(world: &mut World, command: &str) -> String {
    let shell = world.try_call("shell", json!({ "dialect": "bash", "persistentCommand": command })).unwrap();
    shell["command"].as_str().unwrap().to_owned()
}

#[test]
fn without_a_selection_a_call_is_left_alone() {
    let shell = World::new().try_call("shell", json!({ "dialect": "bash", "persistentCommand": "ls" })).unwrap();
    assert_eq!(shell, json!({ "variables": {}, "prelude": null, "command": null }));
}

#[test]
fn a_whole_environment_needs_only_path() {
    let mut world = World::new();
    world.venv("project/.venv");
    world.env("python=.venv");
    assert_eq!(
        run(&mut world, "env python; pip install x; echo $VIRTUAL_ENV $PATH"),
        "@/project/.venv/bin/python\n@/project/.venv/bin/pip install x\n\
         @/project/.venv @/project/.venv/bin:@/bin:@/project/bin:/usr/bin:/bin"
    );
    assert!(!world.scratch.path("home/.dsh/session-env-launchers").exists());
}

#[test]
fn pip_never_falls_through_to_another_python() {
    let mut world = World::new();
    world.programs(".", &["bin/pip", "bin/python3", "bin/python3.12", "bin/pip3"]);
    world.venv("project/.venv");
    fs::remove_file(world.scratch.path("project/.venv/bin/pip")).unwrap();
    world.env("python=.venv");
    assert_eq!(run(&mut world, "pip install 'a b'"), "@/project/.venv/bin/python -m pip install a b");
    world.scratch.write("project/.venv/pyvenv.cfg", "uv = 0.9.2");
    assert_has(world.call("context")["text"].as_str().unwrap(), "install packages with uv");
    world.env("python=../bin/python3.12");
    assert_eq!(
        run(&mut world, "python; env python3 x; pip; pip3; echo [$VIRTUAL_ENV]"),
        "@/bin/python3.12\n@/bin/python3.12 x\n@/bin/python3.12 -m pip\n@/bin/python3.12 -m pip\n[]"
    );
}

#[test]
fn the_scripts_of_a_copied_or_moved_venv_run_with_its_own_python() {
    let mut world = World::new();
    for prefix in ["original/.venv", "project/.venv"] {
        world.venv(prefix);
    }
    let (original, own) = (world.text("original/.venv/bin/python3"), world.text("project/.venv/bin/python3"));
    for (name, text) in [
        ("pip", format!("#!{original}\n")),
        ("pytest", format!("#!/bin/sh\n'''exec' \"{}\" \"$0\" \"$@\"\n", world.text("moved away/bin/python"))),
        ("own", format!("#!{own}\n")),
        ("system", "#!/usr/bin/python3\n".into()),
    ] {
        fs::write(world.script(&format!("project/.venv/bin/{name}"), ""), text).unwrap();
    }
    let tool = world.script("original/.venv/bin/tool", "");
    fs::write(&tool, format!("#!{original}\n")).unwrap();
    std::os::unix::fs::symlink(tool, world.scratch.path("project/.venv/bin/linked")).unwrap();
    world.env("python=.venv");
    assert_eq!(run(&mut world, "command -v linked"), "@/project/.venv/bin/linked");
    assert_eq!(
        run(&mut world, "pip install x; pytest; command -v own system"),
        "@/project/.venv/bin/python @/project/.venv/bin/pip install x\n\
         @/project/.venv/bin/python @/project/.venv/bin/pytest\n@/project/.venv/bin/own\n@/project/.venv/bin/system"
    );
}

#[test]
fn a_new_session_is_handed_the_selection_or_the_choice_of_none() {
    let mut world = World::new();
    world.venv("project/.venv");
    for (input, heir, expected) in [("python=.venv", "a", "@/project/.venv"), ("python=", "b", "")] {
        world.become_session("s", &[]);
        world.env(input);
        world.try_call("handOn", json!({ "to": { "id": heir, "workspace": world.text("project") } })).unwrap();
        world.become_session(heir, &[]);
        assert_eq!(world.chosen("python"), expected);
        if !expected.is_empty() {
            world.env("default");
        }
    }
}

#[test]
fn a_git_hook_does_not_get_the_systems_python_in_place_of_a_missing_one() {
    let mut world = World::new();
    world.venv("project/.venv");
    world.env("python=.venv");
    fs::remove_dir_all(world.scratch.path("project/.venv")).unwrap();
    let outside = world.try_call("shell", json!({ "dialect": "bash" })).unwrap()["activation"].take();
    assert_has(outside["label"].as_str().unwrap(), "which is missing");
    assert_has(&bash(&world, &format!("PATH={}:$PATH python3 -V", outside["path"][0])), ".venv is missing");
}

#[test]
fn each_slot_wins_for_its_own_programs() {
    let mut world = World::new();
    for name in ["a", "b", "c"] {
        let programs = ["bin/python", "bin/python3", "bin/pip", "bin/Rscript", "bin/R", &format!("bin/only-{name}")];
        world.conda(&format!("home/.conda/envs/{name}"), &programs);
    }
    world.env("python=a r=b cli=c");
    let output = run(&mut world, "python; pip; Rscript; R; only-b; only-c; echo $CONDA_PREFIX");
    let expected = "a/bin/python\na/bin/pip\nb/bin/Rscript\nb/bin/R\nb/bin/only-b\nc/bin/only-c\na";
    assert_eq!(output.replace("@/home/.conda/envs/", ""), expected);
}

#[test]
fn choosing_a_systems_r_does_not_reorder_path() {
    let mut world = World::new();
    world.programs(".", &["bin/python", "bin/Rscript", "project/bin/python", "project/bin/Rscript"]);
    world.env("r=./bin/Rscript");
    assert_eq!(run(&mut world, "Rscript; python"), "@/project/bin/Rscript\n@/bin/python");
}

#[test]
fn a_vanished_python_fails_instead_of_being_replaced() {
    let mut world = World::new();
    world.programs(".", &["bin/pip"]);
    world.venv("project/.venv");
    world.env("python=.venv");
    fs::remove_dir_all(world.scratch.path("project/.venv")).unwrap();
    let output = run(&mut world, "pip install x; echo $?");
    assert_has(&output, "The chosen Python environment .venv is missing");
    assert!(output.ends_with("\n127"));
}

#[test]
fn a_persistent_shell_is_left_as_the_command_alone_would_leave_it() {
    let mut world = World::new();
    world.venv("project/.venv");
    world.env("python=.venv");
    let report = "; echo $? $VIRTUAL_ENV [$DSH_ENV_PYTHON] $PATH ${!__dsh*}; env | grep VIRTUAL";
    let rest = "@/bin:@/project/bin:/usr/bin:/bin\nVIRTUAL_ENV=/outer";
    for (command, expected) in [
        ("PATH=/mine:$PATH; python # note", format!("@/project/.venv/bin/python\n0 /outer [] /mine:{rest}")),
        ("cat <<E\n$VIRTUAL_ENV!\nE\n(exit 4)", format!("@/project/.venv!\n4 /outer [] {rest}")),
        ("if 'unclosed", format!("2 /outer [] {rest}")),
    ] {
        let script = persistent(&mut world, command) + report;
        let output = bash(&world, &script);
        assert!(output.ends_with(&expected), "{command}: {output}");
    }
}

#[test]
fn conda_is_activated_with_its_variables_and_scripts_in_any_slot() {
    let mut world = World::new();
    world.conda("project/geo", &["bin/python"]);
    for (file, text) in [
        ("etc/conda/env_vars.d/a.json", r#"{ "A": "package", "B": "package", "x; echo run": "1" }"#),
        ("conda-meta/state", r#"{ "env_vars": { "B": "it's mine", "GONE": "***unset***" } }"#),
        ("etc/conda/activate.d/a.sh", "echo noise; read stolen; export GDAL_DATA=$CONDA_PREFIX/$A"),
        ("etc/conda/activate.d/a.fish", "echo wrong shell >&2"),
        ("etc/conda/deactivate.d/a.sh", "unset GDAL_DATA"),
    ] {
        world.scratch.write(format!("project/geo/{file}"), text);
    }
    let command = "echo $GDAL_DATA $B [$GONE] $CONDA_DEFAULT_ENV";
    let expected = "@/project/geo/package it's mine [] geo";
    for slots in ["python=./geo", "python= cli=./geo"] {
        world.env(slots);
        assert_eq!(run(&mut world, command), expected);
        let script = persistent(&mut world, &format!("{command}; (exit 3)")) + "; echo $? [$GDAL_DATA$B$CONDA_PREFIX]";
        assert_eq!(bash(&world, &script), format!("{expected}\n3 []"));
    }
    // Outside the sandbox, nothing that the workspace's files say is applied.
    let outside = &world.try_call("shell", json!({ "dialect": "bash" })).unwrap()["activation"]["variables"];
    let names: Vec<_> = outside.as_object().unwrap().keys().collect();
    assert_eq!(names, ["CONDA_DEFAULT_ENV", "CONDA_PREFIX", "DSH_ENV_CLI_PREFIX"]);
}

#[test]
fn a_pinned_shim_that_searches_path_does_not_find_itself() {
    let mut world = World::new();
    world.programs(".", &["bin/python3"]);
    // As pyenv does for its version "system". The count ends what would otherwise be an endless loop.
    let shim = r#"export N=x$N; [ $N = xxx ] && exit 9; PATH=$(echo "$PATH" | sed "s|${0%/*}:||"); exec python3 "$@""#;
    world.script("home/.pyenv/shims/python3", shim);
    world.script("home/.pyenv/shims/python", shim);
    world.env("python=~/.pyenv/shims/python");
    assert_eq!(run(&mut world, "python3 a; pip b"), "@/bin/python3 a\n@/bin/python3 -m pip b");
}

#[test]
fn an_environment_that_the_sandbox_hides_is_not_replaced_by_the_systems() {
    let mut world = World::new();
    ["project/.venv", "outside"].iter().for_each(|at| world.venv(at));
    world.session["hiddenFolders"] = json!([world.scratch.root]);
    assert_has(&world.env("python=.venv"), "Python: .venv (venv");
    let problem = "The chosen Python environment outside cannot be used in the sandbox, which hides @ and";
    assert_has(&world.env("python=../outside"), problem);
    assert_eq!(run(&mut world, "python"), "@/outside/bin/python");

    let script = persistent(&mut world, "python3 -V") + "; echo $? [$(declare -F)]";
    fs::remove_dir_all(world.scratch.path("outside")).unwrap();
    let output = bash(&world, &script);
    assert!(output.starts_with(problem) && output.ends_with("\n127 []"), "{output}");
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_prefix_stays_one_path(name in "[ '\"$`!*?:;&|(){}\\[\\]\n中a#~]{1,12}") {
        let mut world = World::new();
        let prefix = format!("project/x{name}x");
        world.venv(&prefix);
        world.try_call("set", json!({ "slot": "python", "address": world.text(&prefix) })).unwrap();
        let expected = format!("@/{prefix}/bin/python\n@/{prefix}");
        let command = "python; printf %s \"$VIRTUAL_ENV\"";
        prop_assert_eq!(&run(&mut world, command), &expected);
        let script = persistent(&mut world, command) + "; printf %s \"${PATH%%:*}\"";
        prop_assert_eq!(bash(&world, &script), expected + "@/bin");
    }
}
