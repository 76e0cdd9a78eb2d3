mod failures;
mod project;
mod replacing;
mod secrets;

use crate::support::{Scratch, Sidecar, saved_variants};
use crate::system;
use serde_json::{Value, json};
use std::fs;

const FILE: &str = "home/.dsh/mcp.json";
const SAMPLE: &str = include_str!("../../../tests/formats/mcp-v1.json");

struct Setup {
    scratch: Scratch,
    sidecar: Sidecar,
}

impl Setup {
    fn new() -> Self {
        let scratch = Scratch::new();
        let sidecar = Sidecar::start(scratch.command().arg("serve").env("TOKEN", "from-env").env("EMPTY", ""));
        Self { scratch, sidecar }
    }

    fn with(content: impl AsRef<[u8]>) -> Self {
        let setup = Self::new();
        setup.scratch.write(FILE, content);
        setup
    }

    fn plan(&mut self) -> Value {
        self.sidecar.call("mcp/plan", json!({}))
    }

    fn plan_of(&mut self, server: Value) -> Value {
        self.scratch.write(FILE, json!({ "mcpServers": { "s": server } }).to_string());
        self.plan()
    }

    fn text(&self) -> String {
        fs::read_to_string(self.scratch.path(FILE)).unwrap()
    }

    fn stored(&self) -> Value {
        serde_json::from_str::<Value>(&self.text()).unwrap()["mcpServers"].take()
    }

    /// What the editor sends when nothing was touched.
    fn untouched(&mut self) -> Value {
        let server = self.plan()["servers"][0].take();
        let secrets: Vec<_> = server["secretNames"].as_array().unwrap().iter().map(|n| json!({ "name": n })).collect();
        let original = json!({ "name": server["name"], "version": server["version"] });
        json!({ "original": original, "name": server["name"], "settings": server["settings"], "secrets": secrets })
    }

    #[track_caller]
    fn refused(&mut self, method: &str, params: Value) -> Value {
        self.sidecar.try_call(method, params).unwrap_err()["data"]["code"].take()
    }
}

#[test]
fn the_first_format_opens_however_it_was_saved() {
    let mut setup = Setup::with(SAMPLE);
    let clean = setup.plan();
    let documents = format!("{}/Documents", setup.scratch.path("home").display());
    let args = json!(["-y", "@modelcontextprotocol/server-filesystem", documents]);
    let launch = json!({
        "namespace": "files",
        "endpoint": { "transport": "stdio", "command": "npx", "args": args, "env": { "LOG_LEVEL": "warn" }, "cwd": "" },
        "toolCallTimeoutMs": 120_000,
        "startupWaitMs": 30_000,
        "disabledTools": ["mcp__files__write_file"],
        "variables": {},
    });
    assert_eq!(clean["launches"], json!([launch]));
    assert_eq!(clean["servers"][1]["secretNames"], json!(["Authorization"]));
    assert!(!clean["servers"].to_string().contains("Bearer"));
    for (variant, bytes) in saved_variants(SAMPLE) {
        setup.scratch.write(FILE, bytes);
        assert_eq!(setup.plan(), clean, "{variant}");
    }
}

#[test]
fn other_tools_spellings_give_the_same_endpoint() {
    let mut setup = Setup::new();
    let stdio = json!({ "transport": "stdio", "command": "uvx", "args": ["a b", "1"], "env": { "N": "2" }, "cwd": "" });
    let http = json!({ "transport": "streamable-http", "url": "https://h/mcp", "headers": { "A": "B from-env" } });
    for (server, endpoint) in [
        (json!({ "Command": " uvx ", "ARGS": ["a b", 1], "env": { "N": 2, "GONE": null } }), &stdio),
        (json!({ "type": "local", "command": ["uvx", "a b", "1"], "environment": { "N": "${EMPTY:-2}" } }), &stdio),
        (json!({ "command": "uvx 'a b' 1", "env": { "N": "2" }, "disabled": "False" }), &stdio),
        (json!({ "serverUrl": "https://h/mcp", "headers": { "A": "B ${TOKEN}" } }), &http),
        (json!({ "type": "Streamable-HTTP", "url": "https://h/mcp", "headers": { "A": "B ${env:TOKEN} " } }), &http),
    ] {
        assert_eq!(&setup.plan_of(server.clone())["launches"][0]["endpoint"], endpoint, "{server}");
    }
    let args = json!(["$${TOKEN}", "$TOKEN", "a~/b", "~x", "${", "${a b}"]);
    let endpoint = &setup.plan_of(json!({ "command": "/opt/my app/run", "args": args }))["launches"][0]["endpoint"];
    assert_eq!(endpoint["command"], "/opt/my app/run");
    assert_eq!(endpoint["args"], json!(["${TOKEN}", "$TOKEN", "a~/b", "~x", "${", "${a b}"]));
}

#[test]
fn a_bad_server_has_its_own_problem_and_quotes_no_secret() {
    let mut setup = Setup::new();
    for (server, problem) in [
        (json!({ "command": "x", "env": { "A": "hidden${NOPE}" } }), "the variable NOPE is not set"),
        (json!({ "command": "x", "args": ["${workspaceFolder}/a"] }), "${workspaceFolder} is an editor's own"),
        (json!({ "url": "https://h", "headers": { "A": "${input:hidden}" } }), "${input:…} is an editor's own"),
        (json!({ "type": "sse", "url": "https://h/events" }), "SSE"),
        (json!({ "url": "https://h/sse/?a=1" }), "SSE"),
        (json!({ "url": "localhost:3000" }), "must start with http"),
        (json!({ "url": "https://h", "headers": { "A": "hidden\nB: c" } }), "the header A holds a line break"),
        (json!({ "command": "x", "url": "https://h" }), "both a command and a url"),
        (json!({ "command": "x", "env": "A=hidden" }), "\"env\" must be an object"),
        (json!({ "command": "x", "args": "-y" }), "\"args\" must be a list"),
        (json!({ "command": "x", "cwd": "~/absent" }), "working folder"),
        (json!({ "command": "x", "toolCallTimeoutMs": -1 }), "whole number"),
        (json!({}), "needs a \"command\""),
        (json!("hidden"), "must be an object"),
    ] {
        let file = json!({ "mcpServers": { "bad": server, "good": { "command": "x" } } });
        setup.scratch.write(FILE, file.to_string());
        let plan = setup.plan();
        assert!(plan["servers"][0]["problem"].as_str().unwrap().contains(problem), "{plan}");
        assert!(!plan.to_string().contains("hidden"), "{plan}");
        assert_eq!(plan["launches"][0]["namespace"], "good");
    }
}

#[test]
fn names_become_namespaces_and_each_has_one_owner() {
    let names = ["Figma Desktop", "Figma.Desktop", "awslabs.aws-documentation-mcp-server", "地图", "row", "plugin"];
    let servers: serde_json::Map<_, _> = names.iter().map(|name| ((*name).into(), json!({ "command": "x" }))).collect();
    let mut setup = Setup::with(json!({ "mcpServers": servers, "servers": {} }).to_string());
    let taken = json!({ "profileNamespaces": ["row"], "foreignTools": ["bash", "mcp__plugin__a"] });
    let plan = setup.sidecar.call("mcp/plan", taken);
    let launched: Vec<_> =
        plan["launches"].as_array().unwrap().iter().map(|l| l["namespace"].as_str().unwrap()).collect();
    assert_eq!(launched[..2], ["Figma-Desktop", "awslabs-aws-documentation-mcp-se"]);
    assert!(launched[2].starts_with("server-") && launched.len() == 3);
    for (index, owner) in [(1, "\"Figma Desktop\""), (4, "the profile"), (5, "another plugin")] {
        assert!(plan["servers"][index]["problem"].as_str().unwrap().contains(owner));
    }
    assert!(plan["warnings"][0].as_str().unwrap().starts_with("\"servers\" is not read"));
}

#[test]
fn paste_takes_what_readmes_show() {
    for text in [
        r#"{ "mcpServers": { "a": { "command": "x" } } }"#,
        r#"{ "inputs": [], "servers": { "a": { "command": "x", }, }, }"#,
        r#"{ "mcp": { "servers": { "a": { "command": "x" } } } }"#,
        r#"{ "a": { "command": "x" /* here */ } },"#,
        "\u{feff}```json\r\n// in mcp.json\r\n\"a\": { \"command\": \"x\" }, // more\r\n```",
        r#""mcpServers": { " a ": { "command": "x" } }"#,
    ] {
        let mut setup = Setup::new();
        assert_eq!(setup.sidecar.call("mcp/paste", json!({ "text": text }))["added"], json!(["a"]), "{text}");
        assert_eq!(setup.stored(), json!({ "a": { "command": "x" } }));
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            assert_eq!(fs::metadata(setup.scratch.path(FILE)).unwrap().permissions().mode() & 0o777, 0o600);
        }
    }
}

#[test]
fn a_refused_paste_adds_nothing() {
    let mut setup = Setup::with(SAMPLE);
    let many: serde_json::Map<_, _> = (0..199).map(|n| (format!("s{n}"), json!({ "command": "x" }))).collect();
    let clash = r#"{ "new": { "command": "x" }, "files": { "command": "y" } }"#;
    for (text, code) in [
        (clash, "exists"),
        (r#"{ "command": "x" }"#, "name-needed"),
        (r#"{ "mcpServers": { "a": { "command": "x" }, "b": {} } }"#, "no-servers"),
        ("", "no-servers"),
        ("npx -y server", "malformed"),
        (&json!(many).to_string(), "too-many"),
    ] {
        assert_eq!(setup.refused("mcp/paste", json!({ "text": text })), code, "{text}");
        assert_eq!(setup.text(), SAMPLE);
    }
    setup.sidecar.call("mcp/paste", json!({ "text": clash, "replace": true, "replaceSecrets": true }));
    setup.sidecar.call("mcp/paste", json!({ "text": r#"{ "url": "https://h" }"#, "name": "mcp" }));
    assert_eq!((&setup.stored()["files"]["command"], setup.stored()["files"].get("args")), (&json!("y"), None));
    assert_eq!(setup.plan()["servers"][3]["name"], "mcp");
}

const BY_HAND: &str = "// mine\r\n{\r\n  \"servers\": {\r\n    \"a\": {\r\n      \"command\": \"x\", // why\r\n      \
    \"args\": [1],\r\n      \"env\": { \"KEY\": \"hidden\", \"PORT\": 80 },\r\n      \"autoApprove\": []\r\n    }\r\n  }\r\n}\r\n";

#[test]
fn an_edit_keeps_the_secrets_and_all_else_that_it_leaves_alone() {
    let mut setup = Setup::with(BY_HAND);
    assert_eq!(setup.plan()["servers"][0]["unusedKeys"], json!(["autoApprove"]));
    let mut params = setup.untouched();
    setup.sidecar.call("mcp/save", params.clone());
    assert_eq!(setup.text(), BY_HAND);

    params["name"] = json!("b");
    params["secrets"][1]["value"] = json!("81");
    setup.sidecar.call("mcp/save", params);
    assert_eq!(setup.text(), BY_HAND.replace("\"a\"", "\"b\"").replace("80", "\"81\""));

    let mut stale = setup.untouched();
    setup.scratch.write(FILE, setup.text().replace("\"x\"", "\"y\""));
    assert_eq!(setup.refused("mcp/save", stale.take()), "conflict");
}

#[test]
fn a_change_of_transport_keeps_the_stored_values_for_a_change_back() {
    let mut setup = Setup::with(SAMPLE);
    let launches = setup.plan()["launches"].take();
    let mut params = setup.untouched();
    params["settings"]["transport"] = json!("http");
    params["settings"]["url"] = json!("https://h/mcp");
    assert_eq!(setup.refused("mcp/save", params.clone()), "invalid-server");
    params["secrets"] = json!([{ "name": "A: hidden", "value": "" }]);
    assert_eq!(setup.refused("mcp/save", params.clone()), "invalid-server");
    params["secrets"] = json!([{ "name": " A ", "value": "b" }, { "name": "", "value": "" }]);
    params["name"] = json!("remote");
    assert_eq!(setup.refused("mcp/save", params.clone()), "exists");
    params["name"] = json!("files");
    setup.sidecar.call("mcp/save", params);
    let expected = json!({
        "type": "http", "url": "https://h/mcp", "headers": { "A": "b" }, "env": { "LOG_LEVEL": "${LEVEL:-warn}" },
        "disabledTools": ["write_file"], "toolCallTimeoutMs": 120_000, "startupWaitMs": 30_000,
        "command": "npx", "args": ["-y", "@modelcontextprotocol/server-filesystem", "~/Documents"],
    });
    assert_eq!(setup.stored()["files"], expected);

    assert_eq!(setup.plan()["servers"][0]["otherSecretNames"], json!(["LOG_LEVEL"]));
    let mut params = setup.untouched();
    params["settings"]["transport"] = json!("stdio");
    params["secrets"] = json!([{ "name": "LOG_LEVEL" }]);
    setup.sidecar.call("mcp/save", params);
    assert_eq!(setup.plan()["launches"], launches);
    assert_eq!(setup.stored()["files"]["url"], "https://h/mcp");
    assert_eq!(setup.stored()["files"]["headers"], json!({ "A": "b" }));
}

#[test]
fn replacing_keeps_switches_and_stored_values_unless_told_otherwise() {
    let stored = json!({
        "url": "https://old/mcp", "headers": { "Authorization": "Bearer mine", "X-Team": "a" },
        "disabled": true, "disabledTools": ["delete"], "startupWaitMs": 5,
    });
    let mut setup = Setup::with(json!({ "mcpServers": { "s": stored } }).to_string());
    let pasted = json!({ "url": "https://new/mcp", "headers": { "authorization": "Bearer YOURS", "X-New": "1" } });
    let text = json!({ "s": pasted }).to_string();
    let question = setup.sidecar.try_call("mcp/paste", json!({ "text": text })).unwrap_err();
    assert!(question["message"].as_str().unwrap().contains("would be sent to new."), "{question}");

    let mut expected = stored;
    expected["headers"]["X-New"] = json!("1");
    setup.sidecar.call("mcp/paste", json!({ "text": text, "replace": true }));
    assert_eq!(setup.stored()["s"], expected);
    expected["url"] = json!("https://new/mcp");
    expected["headers"]["Authorization"] = json!("Bearer YOURS");
    setup.sidecar.call("mcp/paste", json!({ "text": text, "replace": true, "replaceSecrets": true }));
    assert_eq!(setup.stored()["s"], expected);
}

#[test]
fn a_line_in_command_is_split_whether_or_not_there_are_arguments() {
    let mut setup = Setup::new();
    setup.scratch.write("home/bin/node", "");
    setup.scratch.write("home/my tools/run", "");
    let home = setup.scratch.path("home").display().to_string();
    for (command, expected) in [
        ("npx -y 'a b'", "npx|-y|a b|last"),
        ("~/bin/node ${userHome}${/}s.js", "~/bin/node|~/s.js|last"),
        ("\"/opt/my app/run\" --stdio", "/opt/my app/run|--stdio|last"),
        ("my tools/run", "my tools/run|last"),
        ("~/my tools/run", "~/my tools/run|last"),
    ] {
        let plan = setup.plan_of(json!({ "command": command, "args": ["last"], "cwd": "~" }));
        let endpoint = &plan["launches"][0]["endpoint"];
        let words = [&endpoint["command"]].into_iter().chain(endpoint["args"].as_array().unwrap());
        let words: Vec<_> = words.map(|word| system::slashed(word.as_str().unwrap().replace(&home, "~"))).collect();
        assert_eq!(words.join("|"), expected);
    }
}

#[test]
fn a_time_limit_is_read_in_each_tools_unit() {
    for (keys, expected) in [
        (r#""toolCallTimeoutMs": 5000.0"#, 5000),
        (r#""toolCallTimeoutMs": 5e3, "timeout": 9"#, 5000),
        (r#""timeout": 600000"#, 600_000),
        (r#""timeout": 5000.0"#, 5000),
        (r#""timeout": 1500"#, 1500),
        (r#""timeout": 90"#, 90_000),
        (r#""timeout": 1800, "autoApprove": []"#, 1_800_000),
        (r#""timeout": "soon""#, 60_000),
    ] {
        let text = format!(r#"{{ "mcpServers": {{ "s": {{ "command": "x", {keys} }} }} }}"#);
        let mut setup = Setup::with(&text);
        assert_eq!(setup.plan()["launches"][0]["toolCallTimeoutMs"], expected, "{keys}");
        let params = setup.untouched();
        setup.sidecar.call("mcp/save", params);
        assert_eq!(setup.text(), text);
    }
}

#[test]
fn an_env_file_is_read_however_it_was_saved() {
    let text = "# mine\nexport A=1 # why\n\n B = 'two # $words' \nC=\"x\\ny \\\"z\\\"\nw\"\nD=\nE=a#b\nF=file\n";
    let expected = json!({ "A": "1", "B": "two # $words", "C": "x\ny \"z\"\nw", "D": "", "E": "a#b", "F": "entry" });
    let server = json!({ "command": "x", "envFile": "${userHome}/s.env", "env": { "F": "entry" } });
    let mut setup = Setup::new();
    assert!(setup.plan_of(server.clone())["servers"][0]["problem"].as_str().unwrap().contains("s.env: not found"));
    for (variant, bytes) in saved_variants(text) {
        setup.scratch.write("home/s.env", bytes);
        assert_eq!(setup.plan_of(server.clone())["launches"][0]["endpoint"]["env"], expected, "{variant}");
    }
    setup.scratch.write("home/s.env", "A=1\nB=\"hidden\n");
    let plan = setup.plan_of(server).to_string();
    assert!(plan.contains("line 2 of") && !plan.contains("hidden"), "{plan}");
}

#[test]
fn switching_off_and_on_leaves_the_file_as_it_was() {
    let mut setup = Setup::with(BY_HAND);
    for enabled in [false, false] {
        setup.sidecar.call("mcp/switch", json!({ "name": "a", "tools": ["x", "dot.name"], "enabled": enabled }));
    }
    assert_eq!(setup.plan()["launches"][0]["disabledTools"].as_array().unwrap().len(), 2);
    setup.sidecar.call("mcp/switch", json!({ "name": "a", "enabled": false }));
    assert_eq!(setup.plan()["launches"], json!([]));
    setup.sidecar.call("mcp/switch", json!({ "name": "a", "enabled": true }));
    setup.sidecar.call("mcp/switch", json!({ "name": "a", "tools": ["mcp__a__x", "dot.name"], "enabled": true }));
    assert_eq!(setup.text(), BY_HAND);
    setup.sidecar.call("mcp/remove", json!({ "name": "a" }));
    assert_eq!(setup.plan()["servers"], json!([]));
    assert!(setup.text().starts_with("// mine\r\n"));
}

#[test]
fn a_malformed_file_is_never_overwritten_or_quoted() {
    for text in [r#"{ "mcpServers": { "a": { "env": { "K": hidden } } } }"#, r#"{ "mcpServers": ["hidden"] }"#] {
        let mut setup = Setup::with(text);
        let error = setup.sidecar.try_call("mcp/plan", json!({})).unwrap_err();
        assert!(!error.to_string().contains("hidden"), "{error}");
        assert_eq!(setup.refused("mcp/paste", json!({ "text": r#""b": { "command": "x" }"# })), "malformed");
        assert_eq!(setup.text(), text);
    }
}
