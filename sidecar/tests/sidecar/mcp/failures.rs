use super::Setup;
use serde_json::{Value, json};

fn explained(setup: &mut Setup, params: Value) -> String {
    setup.sidecar.call("mcp/explain", params)["text"].as_str().unwrap().to_owned()
}

#[test]
fn the_report_of_every_state() {
    let mut setup = Setup::new();
    let page = format!("<!DOCTYPE html><title>Page\n not found</title>{}", "<p>x</p>".repeat(6000));
    let ending = json!({ "kind": "exited", "status": "exit status: 1", "output": ["starting", "set GH_TOKEN"] });
    let failures = [
        ("site", json!({ "stage": "connecting", "error": page, "response": { "status": 404, "body": page } })),
        ("oauth", json!({ "stage": "connecting", "response": { "status": 401 } })),
        ("gateway", json!({ "stage": "connected", "response": { "status": 502, "body": "no upstream" } })),
        ("token", json!({ "stage": "connecting", "ending": ending, "withheld": ["TOKEN", "GH_TOKEN"] })),
        ("absent", json!({ "stage": "connecting", "ending": { "kind": "notFound", "command": "uvx" } })),
    ];
    let mut servers = vec![
        json!({ "name": "files", "enabled": true, "status": { "state": "connected" }, "toolCount": 3 }),
        json!({ "name": "slow", "enabled": true, "status": { "state": "connecting", "output": "1%\n2%" }, "toolCount": 0 }),
        json!({ "name": "back", "enabled": true, "status": { "state": "connected", "lastError": "lost\nwhy" }, "toolCount": 1 }),
        json!({ "name": "spare", "enabled": false, "problem": "unseen", "toolCount": 0 }),
        json!({ "name": "unset", "enabled": true, "problem": "the variable A is not set", "toolCount": 0 }),
    ];
    for (name, params) in failures {
        let status = json!({ "state": "failed", "error": explained(&mut setup, params), "retrying": name != "absent" });
        servers.push(json!({ "name": name, "enabled": true, "status": status, "toolCount": 0 }));
    }
    let params = json!({ "servers": servers, "profileServers": [servers[0]], "warnings": ["\"servers\" is not read"] });
    let report = setup.sidecar.call("mcp/report", params);
    insta::assert_snapshot!(report["text"].as_str().unwrap(), @r#"
    files: connected, tools: 3
    slow: connecting
        1%
        2%
    back: connected, tools: 1
        Earlier: lost
        why
    spare: off
    unset: not started: the variable A is not set
    site: failed: the server answered HTTP 404 Not Found: Page not found
        Check the URL: a Streamable HTTP address often ends in /mcp.
    oauth: failed: the server answered HTTP 401 Unauthorized
        Put a valid token in the header Authorization. dsh cannot sign in with OAuth: for a server that needs it, use a stdio proxy as a local command, such as `npx -y mcp-remote URL`.
    gateway: failed: connection lost: the server answered HTTP 502 Bad Gateway: no upstream
    token: failed: the command ended (exit status: 1)
        GH_TOKEN is set, but dsh does not pass it on to this server. To pass it, add "GH_TOKEN": "${GH_TOKEN}" to the server's "env".
        starting
        set GH_TOKEN
    absent: failed: the command "uvx" was not found (ENOENT); install it, or give its full path
        It is not retried any more. Use Reconnect on the MCP tab.
    files (profile): connected, tools: 3
    Warning: "servers" is not read
    "#);
    assert_eq!(report["notices"].as_array().unwrap().len(), 8);
}

#[test]
fn an_error_page_in_dshs_log_is_cut_down_to_its_title() {
    let error = format!("attempt failed: <html><title>Gone</title>{}", "<p>x</p>".repeat(6000));
    assert_eq!(explained(&mut Setup::new(), json!({ "stage": "connecting", "error": error })), "attempt failed: Gone");
}

mod running {
    use crate::{commit_support::wait_until, support::Scratch, system};
    use serde_json::{Value, json};
    use std::{
        fs,
        io::Write,
        process::{Child, Stdio},
    };

    fn start(scratch: &Scratch, script: &str) -> Child {
        let job = json!({
            "command": system::bash(), "args": ["-c", script], "env": { "KEY": "hush-hush" }, "cwd": scratch.path("home"),
            "secrets": [{ "text": "hush-hush", "name": "KEY" }], "withheld": ["DSH_HOME"], "report": scratch.path("end"),
            "progress": scratch.path("progress"),
        });
        let mut command = scratch.command();
        command.args(["mcp-run", "s"]).env("DSH_MCP_RUN", job.to_string());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn ending(scratch: &Scratch) -> Value {
        serde_json::from_slice(&fs::read(scratch.path("end")).unwrap()).unwrap()
    }

    #[test]
    fn the_protocol_passes_and_stderr_is_redacted_even_in_pieces() {
        let scratch = Scratch::new();
        let script = r#"read line; echo "$line $KEY ${PWD##*/} [$DSH_MCP_RUN$DSH_HOME]"; exec >&2
            head -c 1048570 /dev/zero | tr '\0' x; echo $KEY; seq 30; printf '\033[31mhush'; printf '%s\n' -hush
            echo '    at main (a.js:1)'; printf 'pg://u:unknown@h'; exit 3"#;
        let mut runner = start(&scratch, script);
        runner.stdin.as_mut().unwrap().write_all(b"{}\n").unwrap();
        let output = runner.wait_with_output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), "{} hush-hush home []\n");
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(stderr.starts_with("[a line of over 1 MiB was left out]\n1\n") && !stderr.contains("hush"), "{stderr}");
        let ending = ending(&scratch);
        assert_eq!(ending["status"], system::exit_status(3));
        assert_eq!(
            ending["output"].as_array().unwrap()[17..],
            [json!("30"), json!("[KEY]"), json!("pg://u:[redacted]@h")]
        );
    }

    #[test]
    fn what_is_printed_before_the_first_answer_can_be_read_meanwhile() {
        let scratch = Scratch::new();
        let mut runner = start(&scratch, "echo fetching $KEY >&2; read line");
        wait_until(|| fs::read_to_string(scratch.path("progress")).is_ok_and(|text| text == "fetching [KEY]"));
        runner.stdin.as_mut().unwrap().write_all(b"{}\n").unwrap();
        assert!(runner.wait().unwrap().success());
    }

    /// The grandchild holds a pipe of the test's, which therefore ends only when the grandchild has.
    #[cfg(unix)]
    #[test]
    fn a_signal_or_the_end_of_input_stops_the_whole_tree() {
        use rustix::process::Signal;
        use std::io::{BufRead, BufReader, Read};
        for signal in [Some(Signal::TERM), Some(Signal::KILL), None] {
            let scratch = Scratch::new();
            let fifo = scratch.path("home/alive");
            assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
            let mut runner =
                start(&scratch, "trap '' TERM; echo waiting >&2; (echo up; exec sleep 600) > alive & wait");
            let mut alive = BufReader::new(fs::File::open(fifo).unwrap());
            alive.read_line(&mut String::new()).unwrap();
            if let Some(signal) = signal {
                let pid = rustix::process::Pid::from_child(&runner);
                rustix::process::kill_process(pid, signal).unwrap();
            } else {
                drop(runner.stdin.take());
            }
            assert_eq!(alive.read_to_end(&mut Vec::new()).unwrap(), 0);
            runner.wait().unwrap();
            if signal != Some(Signal::KILL) {
                assert_eq!(ending(&scratch), json!({ "kind": "stopped", "output": ["waiting"] }));
            }
        }
    }
}
