use super::Setup;
use crate::support::seeded;
use proptest::prelude::*;
use serde_json::{Value, json};

fn redacted(setup: &mut Setup, server: Value, value: Value) -> Value {
    let secrets = setup.plan_of(server)["launches"][0].get("secrets").cloned().unwrap_or(json!([]));
    setup.sidecar.call("mcp/redact", json!({ "value": value, "secrets": secrets }))["value"].take()
}

fn with_env(name: &str, value: &str) -> Value {
    json!({ "command": "x", "env": { name: value } })
}

#[test]
fn a_secret_is_hidden_wherever_it_was_configured_and_however_it_is_quoted() {
    let with_args = |args: Value| json!({ "command": "x", "args": args });
    let with_header = |value| json!({ "url": "https://h", "headers": { "Authorization": value } });
    let mut setup = Setup::new();
    for (server, text, expected) in [
        (with_env("apiKey", "plainword"), "bad plainword.", "bad [apiKey]."),
        (
            with_env("PGPASSWORD", "admin"),
            r"admin, administrator, \nadmin",
            r"[PGPASSWORD], administrator, \n[PGPASSWORD]",
        ),
        (with_env("ANYTHING", "ghp_16C7e42F292c6912E77"), "xghp_16C7e42F292c6912E77x", "x[ANYTHING]x"),
        (with_env("SECRET", "a\"b/c d"), r#"a\"b/c d a\"b\/c d a%22b%2Fc%20d"#, "[SECRET] [SECRET] [SECRET]"),
        (with_env("AWS_SECRET", "/K7MDENG+bPxRfiCY9x"), "/K7MDENG+bPxRfiCY9x", "[AWS_SECRET]"),
        (
            with_env("KEY", "-----BEGIN KEY-----\nMIIEvQIBADANBgkq9w0\n-----END KEY-----"),
            "MIIEvQIBADANBgkq9w0",
            "[KEY]",
        ),
        (with_env("DB", "postgres://app:p%40ss@db/shop"), "app with p@ss at db/shop", "app with [password] at db/shop"),
        (with_env("DB", "Server=db;Password=letmein;"), "db refused letmein", "db refused [Password]"),
        (with_env("HEADERS", r#"{"Authorization": "Bearer letmein"}"#), "letmein", "[Authorization]"),
        (with_env("DSN", "https://4f9a1c77e0b2@sentry.io/12"), "4f9a1c77e0b2 at sentry.io", "[DSN] at sentry.io"),
        (with_args(json!(["mysql://root:p@ss1@db"])), "mysql://root:p@ss1@db", "mysql://root:[password]@db"),
        (with_args(json!(["--api-key", "abcd", "--token=efgh"])), "abcd efgh", "[api-key] [token]"),
        (with_args(json!(["--header", "Authorization: Bearer abcd"])), "got abcd", "got [Authorization]"),
        (with_args(json!(["--header", "Authorization:Bearer abcd"])), "got abcd", "got [Authorization]"),
        (with_args(json!(["--header", "Authorization:Bearer", "abcd"])), "got abcd", "got [Authorization]"),
        (with_args(json!(["${TOKEN}"])), "got from-env", "got [TOKEN]"),
        (with_header("Bearer abcd"), "Bearer abcd or abcd", "[Authorization] or [Authorization]"),
        (with_header("Basic bWU6bGV0bWVpbg=="), "me:letmein", "me:[Authorization]"),
        (json!({ "url": "https://h/mcp?team=core&apiKey=abcd" }), "core abcd", "core [apiKey]"),
        (json!({ "url": "https://h/s/Zm9vYmFyOmJhejEyMzQ1Njc4/mcp" }), "/s/Zm9vYmFyOmJhejEyMzQ1Njc4", "/s/[url]"),
    ] {
        assert_eq!(redacted(&mut setup, server.clone(), json!(text)), expected, "{server}");
    }
}

#[test]
fn ordinary_values_are_left_alone() {
    let mut setup = Setup::new();
    let home = setup.scratch.path("home").display().to_string();
    for (name, value) in [
        ("NODE_ENV", "production"),
        ("DATA", home.as_str()),
        ("GOOGLE_APPLICATION_CREDENTIALS", &format!("{home}/key.json")),
        ("MAX_TOKENS", "4096"),
        ("AUTH_MODE", "oauth"),
        ("USE_TOKEN", "true"),
        ("TOKEN_URL", "https://login.example.com/oauth2/token"),
        ("LLM", "gpt-4o-2024-08-06"),
        ("AWS_REGION", "us-east-1"),
        ("PROJECT_ID", "9f1c2b7e-55aa-4c1d-8e0f-0a1b2c3d4e5f"),
        ("TOOLSETS", "repos,pull_requests,codeSecurity"),
        ("NODE_OPTIONS", "--max-old-space-size=4096"),
        ("TZ", "America/Los_Angeles"),
        ("KEYBOARD", "dvorak"),
        ("CONTACT", "someone@example.com"),
    ] {
        assert_eq!(redacted(&mut setup, with_env(name, value), json!(value)), value, "{name}");
    }
    let server = json!({ "command": "x", "args": ["${HOME}/notes", "--no-auth", "serve", "--key-file", "mine"] });
    let text = json!(format!("{home}/notes: serve mine, see postgres://user:example@host"));
    assert_eq!(redacted(&mut setup, server, text.clone()), text);
}

#[test]
fn a_result_keeps_its_structure_and_its_images() {
    let result = |secret: &str| {
        json!({
            "content": [{ "type": "text", "text": secret }, { "type": "image", "data": "AA+text+AA" }],
            "structuredContent": { secret: [{ "type": secret }, 1] },
        })
    };
    assert_eq!(redacted(&mut Setup::new(), with_env("PIN", "text"), result("text")), result("[PIN]"));
}

#[test]
fn the_page_shows_a_command_line_without_its_secrets() {
    let server = json!({ "command": "db --token abcd", "args": ["pg://u:pw@h", "--key", "${TOKEN}"] });
    let summary = &Setup::new().plan_of(server)["servers"][0]["summary"];
    assert_eq!(summary, "db --token [token] pg://u:[redacted]@h --key ${TOKEN}");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_token_survives(token in "Z9[a-zA-Z0-9+/=\"\\\\%_.-]{6,30}", before in "\\PC{0,6}", after in "\\PC{0,6}") {
        let quoted = json!(format!("{before}{token}{token}{after}{}", json!(token)));
        let text = redacted(&mut Setup::new(), with_env("TOKEN", &token), quoted);
        prop_assert_eq!(text, format!("{before}[TOKEN][TOKEN]{after}\"[TOKEN]\""));
    }
}
