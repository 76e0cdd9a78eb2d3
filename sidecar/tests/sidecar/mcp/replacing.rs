//! Paste › Replace, over a server whose command line or URL holds the user's own values.

use super::Setup;
use serde_json::{Value, json};

fn replaced(setup: &mut Setup, stored: &Value, pasted: &Value, overwrites: bool) -> Value {
    setup.scratch.write(super::FILE, json!({ "mcpServers": { "s": stored } }).to_string());
    let text = json!({ "s": pasted }).to_string();
    setup.sidecar.call("mcp/paste", json!({ "text": text, "replace": true, "replaceSecrets": overwrites }));
    setup.stored()["s"].take()
}

/// A URL, or the arguments of `npx` parted by `|`.
fn server(text: &str) -> Value {
    if text.starts_with("https:") {
        return json!({ "url": text });
    }
    json!({ "command": "npx", "args": text.split('|').collect::<Vec<_>>() })
}

#[test]
fn the_users_values_take_the_places_of_the_pasted_ones() {
    let mut setup = Setup::new();
    for (stored, pasted, expected) in [
        ("-y|p@1|--api-key|r3al", "-y|p@2|--api-key|YOUR_KEY", "-y|p@2|--api-key|r3al"),
        ("p|--token|r3al|--quiet", "p|--quiet|--new|--token|abc123", "p|--quiet|--new|--token|r3al"),
        ("p@1|--token=r3al", "p@2|--token=<token>", "p@2|--token=r3al"),
        ("p@1|-k|hunter", "p@2|-k|API_KEY", "p@2|-k|hunter"),
        ("p@1|${MINE}", "p@2|abc", "p@2|${MINE}"),
        ("p@1|/home/me/notes", "p@2|/path/to/notes", "p@2|/home/me/notes"),
        ("p@1|postgres://me:r3al@db/a", "p@2|postgres://localhost/db", "p@2|postgres://me:r3al@db/a"),
        (
            "p@1|--header|Authorization: Bearer r3al",
            "p@2|--header|Authorization: Bearer abc",
            "p@2|--header|Authorization: Bearer r3al",
        ),
        ("https://h/v1?api_key=r3al", "https://h/v2?mode=a&api_key=YOURS", "https://h/v2?mode=a&api_key=r3al"),
        ("https://h/s/Zx81Kq0Pw7Lm3Nv5Bt9Rc2/mcp", "https://h/s/{id}/mcp", "https://h/s/Zx81Kq0Pw7Lm3Nv5Bt9Rc2/mcp"),
        // A value without a clear place keeps the whole stored line.
        ("p@1|--api-key|r3al", "p@2|--auth=YOUR_KEY", "p@1|--api-key|r3al"),
        ("p|/a|/b", "p|/path/to/folder", "p|/a|/b"),
        ("https://h/v1?api_key=r3al", "https://h/v2", "https://h/v1?api_key=r3al"),
        ("p@1|ghp_r3al", "p@2", "p@1|ghp_r3al"),
        ("p|/home/me/a|/home/me/b", "p|/Users/alice/Desktop", "p|/home/me/a|/home/me/b"),
        ("-y|p@1|--old|1", "-y|p@2|--new", "-y|p@1|--old|1"),
        ("p@1|-pr3al", "p@2", "p@1|-pr3al"),
        ("https://h/v1?mode=a", "https://h/v2", "https://h/v1?mode=a"),
        // Neither value has to look like a secret or a placeholder.
        ("p@1|ghp_r3al", "p@2|GITHUB_PAT", "p@2|ghp_r3al"),
        ("p@1|ghp_r3al", "p@2|api_key", "p@2|ghp_r3al"),
        ("p@1|ghp_r3al", "p@2|API-KEY", "p@2|ghp_r3al"),
        ("p@1|-k|r3al", "p@2|-k|abc123", "p@2|-k|r3al"),
        ("p@1|--in|a|--out|a", "p@2|--out|b|--in|a", "p@2|--out|a|--in|a"),
        ("p@1|postgresql://db.corp/prod", "p@2|postgresql://localhost/mydb", "p@2|postgresql://db.corp/prod"),
        ("https://h/sse?k=r3al", "https://h/mcp?k=KEY_GOES", "https://h/mcp?k=r3al"),
        ("https://mcp.corp/mcp", "https://localhost/mcp", "https://mcp.corp/mcp"),
        // Flags, the package and whatever is new come from the paste.
        ("-y|p@1|--old", "-y|@new/name|--new", "-y|@new/name|--new"),
        ("p@1", "p@2|--token|YOUR_KEY", "p@2|--token|YOUR_KEY"),
        ("p@1|-e|A", "p@2|-e|B|-e|A", "p@2|-e|B|-e|A"),
    ] {
        assert_eq!(replaced(&mut setup, &server(stored), &server(pasted), false), server(expected), "{stored}");
        assert_eq!(replaced(&mut setup, &server(stored), &server(pasted), true), server(pasted), "{stored}");
    }
    for line in ["npx p --token r3al", "npx p /home/me"] {
        let stored = json!({ "command": line });
        assert_eq!(replaced(&mut setup, &stored, &server("p|--token|YOUR_KEY"), false), stored);
    }
}

#[test]
fn the_users_program_and_address_stay_with_what_belongs_to_them() {
    let mut setup = Setup::new();
    let run = |line: &str| {
        let words: Vec<_> = line.split(' ').collect();
        json!({ "command": words[0], "args": words[1..] })
    };
    for (stored, pasted, expected) in [
        ("/opt/node/npx p@1", "npx p@2", "/opt/node/npx p@2"),
        ("/home/me/server --stdio", "npx p", "/home/me/server --stdio"),
        ("npx p r3al", "uvx p==2 KEY", "uvx p==2 r3al"),
        ("docker run -e K=r3al mcp/p:1", "docker run -i -e K=x mcp/p:2", "docker run -i -e K=r3al mcp/p:2"),
    ] {
        assert_eq!(replaced(&mut setup, &run(stored), &run(pasted), false), run(expected), "{stored}");
    }
    let stored = json!({ "type": "sse", "url": "https://mcp.corp/sse" });
    assert_eq!(replaced(&mut setup, &stored, &json!({ "type": "http", "url": "https://h/mcp" }), false), stored);
}

#[test]
fn what_the_paste_does_not_mention_stays() {
    let mut setup = Setup::new();
    let stored =
        json!({ "command": "x", "args": ["--token", "r3al"], "cwd": "~", "timeout": 90, "autoApprove": ["a"] });
    let pasted = json!({ "command": "x", "args": ["--token", "YOURS"] });
    assert_eq!(replaced(&mut setup, &stored, &pasted, false), stored);
    assert_eq!(replaced(&mut setup, &stored, &pasted, true)["cwd"], "~");
    let elsewhere = json!({ "command": "x", "cwd": "/path/to/it" });
    assert_eq!(replaced(&mut setup, &stored, &elsewhere, false), stored);
    let question = setup.sidecar.try_call("mcp/paste", json!({ "text": json!({ "s": elsewhere }).to_string() }));
    let question = question.unwrap_err()["message"].to_string();
    assert!(question.contains("args, cwd differs") && question.contains("would stay as it is"), "{question}");
    assert!(!question.contains("r3al"), "{question}");

    let remote = replaced(&mut setup, &stored, &server("https://h/mcp"), false);
    assert_eq!((&remote["args"], &remote["type"]), (&stored["args"], &json!("http")));
    assert_eq!(setup.plan()["launches"][0]["endpoint"]["url"], "https://h/mcp");
}
