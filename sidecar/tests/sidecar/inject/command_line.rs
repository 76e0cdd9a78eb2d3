use crate::support::{Scratch, saved_variants};
use serde_json::{Value, json};

const PATCH: &str = "- id: other\n  config:\n    key: !!js process.env.X ?? 'y'\n- id: prompt-file-injector\n  config:\n    reminder: off\n    entries:\n      - path: a.md\n        mode: system\n      -\n      - path: b.md\n        mode: everyRound\n        when:\n          keywords: [no]\n";

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("project/a.md", "alpha");
    scratch.write("project/b.md", "beta");
    scratch
}

fn explain(scratch: &Scratch, args: &[&str]) -> (i32, String) {
    let output = scratch.command().arg("explain").args(args).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn explain_config(scratch: &Scratch, config: impl AsRef<[u8]>, args: &[&str]) -> (i32, String) {
    scratch.write("project/config.yml", config);
    explain(scratch, &[&["--config", "config.yml"], args].concat())
}

#[test]
fn json_has_the_promised_shape() {
    let scratch = project();
    let report: Value = serde_json::from_str(&explain_config(&scratch, PATCH, &["--json"]).1).unwrap();
    let fields =
        |file: &Value| json!(["path", "mode", "status", "reason", "bytes", "tokens"].map(|key| file[key].clone()));
    assert_eq!(fields(&report["files"][0]), json!([scratch.path("project/a.md"), "system", "injected", null, 5, 2]));
    assert_eq!(
        fields(&report["files"][1]),
        json!([scratch.path("project/b.md"), "whenNeeded", "waiting", "waits for the keyword no", 4, 2])
    );
    assert!(report["system"].as_str().unwrap().contains("alpha"));
    let rest = ["append", "reminder", "candidates", "warnings"].map(|key| report.get(key).unwrap());
    assert_eq!(json!(rest), json!([null, null, [], []]));
}

#[test]
fn the_table_and_the_texts_follow_the_flags() {
    let scratch = project();
    let (code, table) = explain_config(&scratch, PATCH, &["--prompt", "No.", "--text"]);
    assert_eq!(code, 0);
    assert!(table.contains("b.md  whenNeeded  injected        2  fired by the keyword \"no\"\n"), "{table}");
    assert!(table.contains("--- appended ---\n<pfi-update>") && table.contains("beta"));
    assert!(explain_config(&scratch, PATCH, &["--prompt-owned"]).1.contains("the preset owns the prompt"));
}

#[test]
fn a_config_gives_the_same_result_however_it_was_saved() {
    let scratch = project();
    let clean = explain_config(&scratch, PATCH, &["--json"]);
    let entries = json!([{ "path": "a.md", "mode": "system" }, {}, { "path": "b.md", "mode": "everyRound", "when": { "keywords": ["no"] } }]);
    let bare =
        serde_json::to_string_pretty(&json!({ "reminder": "off", "entries": entries })).unwrap().replace("  ", "\t");
    let others = [("spaces", PATCH.replace('\n', "  \n\n").into()), ("bare JSON", bare.into())];
    for (variant, bytes) in saved_variants(PATCH).into_iter().chain(others) {
        assert_eq!(explain_config(&scratch, bytes, &["--json"]), clean, "{variant}");
    }
}

#[test]
fn a_bad_value_is_an_error_that_names_its_key() {
    let scratch = project();
    let too_many = json!({ "entries": vec![json!({}); 1_001] }).to_string();
    for (config, words) in [
        (
            "entries: [{path: a.md, mode: System}]",
            "entries[0].mode: unknown variant `System`, expected one of `system`",
        ),
        ("entries: [{when: {files: '*.py'}}]", "entries[0].when.files: invalid type"),
        ("entries: [{resendAfterTurns: 0}]", "entries[0].resendAfterTurns"),
        ("maxFileBytes: 1.5", "maxFileBytes: invalid type"),
        ("maxTotalBytes: 4194305", "maxTotalBytes: 4194305 is not from 1 to the limit of 4194304"),
        ("allowedRoots: [docs]", "allowedRoots: `docs` must be absolute"),
        ("entries:\n  - path: !!js \"home + '/a.md'\"", "entries[0].path is a !!js expression"),
        ("entries: [", "not YAML or JSON"),
        (&too_many, "entries: 1001 are over the limit of 1000"),
    ] {
        let (code, output) = explain_config(&scratch, config, &[]);
        assert!(code == 2 && output.contains(words), "{code}: {output}");
    }
}

#[test]
fn an_unknown_key_is_a_warning_and_only_a_fault_fails_the_check() {
    let scratch = project();
    let config =
        "maxfilebytes: 1\nentries: [{path: a.md, mode: system, enabled: false, when: {file: [x]}}, {path: b.md}]";
    let (code, output) = explain_config(&scratch, config, &["--check"]);
    assert_eq!(code, 0);
    for words in [
        "unknown key maxfilebytes; did you mean maxFileBytes?",
        "unknown key entries[0].when.file",
        "(b.md) has no mode",
    ] {
        assert!(output.contains(words), "{output}");
    }
    let lost = "entries: [{path: lost.md, mode: system}]";
    assert_eq!((explain_config(&scratch, lost, &[]).0, explain_config(&scratch, lost, &["--check"]).0), (0, 1));
}

#[test]
fn a_profile_is_read_in_dshs_layers() {
    let scratch = project();
    assert_eq!(explain(&scratch, &["--profile", "web"]).0, 2);
    scratch.write("home/.dsh/profiles/web/cordis.patch.yml", PATCH);
    assert!(explain(&scratch, &["--text"]).1.contains("alpha"));

    let workspaces =
        json!({ "unit": { "version": 2 }, "tables": { "workspaces": { "w1": { "path": scratch.path("project") } } } });
    scratch.write("home/.dsh/storages/workspace.json", workspaces.to_string());
    scratch.write(
        "home/.dsh/cordis.patch.yml",
        "- {id: prompt-file-injector, config: {entries: [{path: b.md, mode: system, workspaceId: w1}]}}",
    );
    let output = explain(&scratch, &["--profile", "web", "--text"]).1;
    assert!(output.contains("beta") && !output.contains("alpha"), "{output}");
}

#[test]
fn a_config_of_version_1_still_opens_whole() {
    let scratch = project();
    scratch.write("project/c.md", "gamma");
    scratch.write("project/TEAM.md", "team");
    let facts = ["--workspace", "w1", "--model", "deepseek-flash", "--preset", "standard", "--prompt", "a migration"];
    let config = include_str!("../../../../tests/formats/config-v1.yml");
    let top = crate::system::slashed(scratch.root.ancestors().last().unwrap());
    let (code, table) = explain_config(&scratch, config.replace("under: [/]", &format!("under: ['{top}']")), &facts);
    assert!(code == 0 && table.contains("4 injected") && !table.contains("Warning"), "{table}");
}
