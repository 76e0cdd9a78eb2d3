use crate::support::Scratch;
use dsh_sidecar::secrets::{TOKEN_PATTERNS, holds_private_key, is_secret_file, private_key_lines, redact};

#[test]
fn a_secret_is_known_by_any_name_on_its_path() {
    let secret = ".env app/.ENV.local .dev.vars prod.auto.tfvars terraform.tfstate terraform.tfstate.backup \
        client_secret.json client_secret_123.apps.json .kube/config .docker/config.json .dsh/mcp.json .ssh/notes.md \
        deploy/id_ed25519 tls.key config/credentials.yml secrets/prod.yml .secrets/token .npmrc";
    let harmless = ".env.example .env.local.sample prod.tfvars.example src/credentials.ts secrets.md id_rsa.pub \
        src/secrets/index.ts docs/secrets/guide.md .docker/Dockerfile config environment.yml main.tf keyboard.json";
    for path in secret.split_whitespace() {
        assert!(is_secret_file(path.as_ref()), "{path}");
    }
    for path in harmless.split_whitespace() {
        assert!(!is_secret_file(path.as_ref()), "{path}");
    }
}

const BEGIN: &str = concat!("-----BEGIN RSA PRIVATE", " KEY-----");
const END: &str = concat!("-----END RSA PRIVATE", " KEY-----");
const BODY: &str = "MIIEowIBAAKCAQEAx7bq0Zk3n1u9r2Yw+Jm5T8c4/LdVh6sPaQe0RfGiKjNo1UyB";

#[test]
fn a_private_key_is_found_however_it_is_embedded() {
    for text in [
        format!("{BEGIN}\n{BODY}\n{END}\n"),
        format!("{BEGIN}\r\nProc-Type: 4,ENCRYPTED\r\nDEK-Info: AES,0A\r\n\r\n{BODY}\r\n{END}\r\n"),
        format!("tls:\n  key: |\n    {BEGIN}\n    {BODY}\n    {END}\n"),
        format!(r#"{{"private_key": "{BEGIN}\n{BODY}\n{END}\n"}}"#),
        format!("key = \"{BEGIN}\\n\" +\n  \"{BODY}\\n\" +\n  \"{END}\""),
        format!("KEY={BEGIN} {BODY} {END}"),
        format!("{BEGIN}\n{BODY}"),
    ] {
        assert!(holds_private_key(text.as_bytes()), "{text}");
    }
}

#[test]
fn a_text_about_keys_holds_none() {
    for text in [
        "Set API_KEY=your-key in the environment.".to_owned(),
        format!("A key starts with `{BEGIN}`.\nNever commit one."),
        format!("{BEGIN}\n...\n{END}\n"),
        format!("{BEGIN}\n<paste it here>\n{END}\n"),
        format!("const BEGIN = \"{BEGIN}\";\nconst END = \"{END}\";"),
        format!("-----BEGIN CERTIFICATE-----\n{BODY}\n-----END CERTIFICATE-----\n"),
    ] {
        assert!(!holds_private_key(text.as_bytes()), "{text}");
    }
}

#[test]
fn each_key_has_its_lines() {
    let text = format!("one\n{BEGIN}\n{BODY}\n{BODY}\n{END}\nsix\n\"{BEGIN}\\n{BODY}\\n{END}\"\n{BEGIN}\n{BODY}\n");
    assert_eq!(private_key_lines(text.as_bytes()), [2..6, 7..8, 8..10]);
}

/// `§` stands for the secret.
fn assert_hidden(secret: &str, template: &str) {
    let expected = template.replace('§', "[redacted]");
    assert_eq!(redact(&template.replace('§', secret)), expected);
    assert_eq!(redact(&expected), expected);
}

#[test]
fn a_value_that_its_place_marks_as_secret_is_redacted_however_plain_it_is() {
    for template in [
        "lint --api-key § --fix",
        "lint --api-key=§ --token '§'",
        "\"args\": [\n  \"--api-key\",\n  \"§\"\n]",
        "curl 'https://h/x?api_key=§&page=2'",
        "curl -s -u me:§ https://h",
        "url=https://h/?team=core&key=§",
        "postgres://app:§@db/shop",
        "--header Authorization:Bearer § --quiet",
        "-H \"Authorization: Bearer §\" -H 'X-Api-Key: §'",
        "PGPASSWORD=§ psql && export OPENAI_API_KEY=\"§\"",
        "Server=db;Password=§;",
        r#"{"api_key": "§", "name": "shop"}"#,
        r#"sh -c "login --password \"§\"""#,
        "const accessToken = '§';",
        "os.environ[\"DB_PASSWORD\"] = \"§\"",
        "db:\n  password: §\n  port: 5432",
        "lint --token \"${TOKEN:-§}\"",
        "钩子“run --token §”失败",
    ] {
        assert_hidden("letmein", template);
    }
}

#[test]
fn a_value_that_looks_random_is_redacted_beside_any_name_for_a_secret() {
    for template in [
        "token = §",
        "OPENAI_KEY=§",
        "--key §",
        "{ token: '§' }",
        "key: §,",
        "sent Bearer § today",
        "https://§@sentry.io/1",
        "//h/:_authToken=§",
    ] {
        assert_hidden("4f9a1c77e0b2Zk", template);
    }
}

#[test]
fn well_known_tokens_and_private_keys_need_no_name() {
    let tail = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";
    for start in ["ghp_", "github_pat_", "glpat-", "sk-", "sk-ant-api03-", "xoxb-1-", "sk_live_", "npm_", "hf_"] {
        assert_hidden(&format!("{start}{tail}"), "use(\"§\") 和§");
    }
    assert_hidden(concat!("AKIA", "IOSFODNN7EXAMPLE"), "id § here");
    assert_hidden(&format!("{BODY}\n{BODY}\nx7bq0Zk3nQ=="), &format!("before\n{BEGIN}\n§\n{END}\nafter"));
    assert_hidden(&format!(r"{BODY}\n{BODY}"), &format!(r#"{{"pem": "{BEGIN}\n§\n{END}\n"}}"#));
    for (name, source) in TOKEN_PATTERNS {
        assert!(regex::Regex::new(source).is_ok(), "{name}");
    }
}

#[test]
fn code_and_prose_about_secrets_stay_readable() {
    for text in [
        "token = next_token()",
        "connect(password=password, token=self.token2)",
        "const apiKey = process.env.API_KEY",
        "let token: Option<Token> = tokens[0];",
        "TOKEN=getToken()",
        "if token == expected_value1 {",
        "  password: string",
        "<Row key=\"header\" />",
        "lint --api-key $KEY --token \"${TOKEN}\" --secret $(cat file) --password %PASS% --key <yours>",
        "serve --no-auth public --key-file mine --token --verbose --secret ./local/file",
        "docker login --password-stdin registry",
        "Authorization: Bearer $TOKEN",
        "Bearer authentication is off",
        r#"deploy --token "x$(cat notes)" PASSWORD="a`id`""#,
        "postgres://app:${PASSWORD}@db and ssh://git@host/repo",
        "MAX_TOKENS=4096 USE_TOKEN=true",
        "no-secrets: src/a1.js:3 breaks the rule",
        "cannot read secrets: permission denied",
        "task-management-and-scheduling-overview",
        r"API_KEY=\w{20,}",
        r#"Type '{ token: "NUMBER" }' is not assignable"#,
        r#"expected next_token="LPAREN""#,
        "SORT_KEY=created_at PRIMARY_KEY=user_id tool --key name",
        r#"sh -c "login --token '$TOKEN'""#,
    ] {
        assert_eq!(redact(text), text);
    }
}

#[test]
fn a_password_is_hidden_whole_with_its_punctuation_or_spaces() {
    for secret in ["$uperSecret1", "p&ss;w0rd|<x>", "correct horse battery"] {
        assert_hidden(secret, "login --password '§' --quiet");
        assert_hidden(secret, r#"{"command": "login --password '§'"}"#);
    }
    assert_hidden("correct horse battery", r#"{"password": "§", "command": "login --password \"§\""}"#);
    assert_hidden("ab(cd123", "login --password § --quiet");
    assert_hidden("p&ssw0rd", "postgres://app:§@db/shop");
}

#[test]
fn nothing_that_a_shell_could_run_is_hidden() {
    for command in [
        r#"echo 'TOKEN="'; touch pwned; echo '"'"#,
        r#"echo "TOKEN="abcd;pwned;"""#,
        r#"env "TOKEN="abcd touch pwned"""#,
        r#"TOKEN=\"abcd touch pwned\""#,
        r#"TOKEN="abcd; touch pwned"; eval $TOKEN"#,
        r#"sh -c 'TOKEN="abcd';pwned;'"'"#,
        "# it's\necho 'TOKEN='abcd;pwned;''",
        "true --token x1234|touch${IFS}pwned",
        "true --token x1234&pwned",
        "true --token x1234>pwned",
        "true --token x1234${IFS}pwned",
        "true --token \"${A:-abcd$(pwned)}\"",
        "curl -u me:abcd|pwned",
        "true x://me:abcd;pwned;@h",
        &format!("true # {BEGIN}\n#A\ntouch pwned"),
        &format!("true # {BEGIN}\n{BODY}\npwned\n{END}"),
    ] {
        // A review shows the command inside JSON.
        for text in [command.to_owned(), serde_json::json!({ "command": command }).to_string()] {
            let shown = redact(&text);
            assert!(shown.contains("pwned") && !shown.contains(BODY), "{text} is shown as {shown}");
        }
    }
    assert_hidden("x1234", "true --token §|wc");
}

#[test]
fn a_hooks_label_hides_a_key_that_has_no_name() {
    const KEY: &str = "a8F3kL9qZ2xW7mN4pR6t";
    let disk = Scratch::new();
    let hooks = ["https://h.invalid/bot/v2/hook/§", "-k §", "-p§", "-H \"X-Team: §\"", "--token \"${TOK:-§}\""].map(
        |words| serde_json::json!({ "type": "command", "command": format!("notify {}", words.replace('§', KEY)) }),
    );
    disk.write("home/.dsh/hooks.json", serde_json::json!({ "hooks": { "Stop": [{ "hooks": hooks }] } }).to_string());
    let report = disk.serve().call("hooks/report", serde_json::json!({ "location": { "cwd": disk.path("project") } }));
    let report = report["text"].as_str().unwrap();
    assert!(report.matches("[redacted]").count() == 5 && !report.contains(KEY), "{report}");
}

#[test]
fn a_long_line_of_labels_is_read_to_its_end() {
    for piece in ["token=$", "token=\"", "--key ", "://a:", "curl ", "Bearer ", "a", "eyJ"] {
        let text = format!("{}\nPASSWORD=letmein", piece.repeat(50_000));
        assert!(redact(&text).ends_with("\nPASSWORD=[redacted]"), "{piece}");
    }
}

#[test]
fn no_format_of_check_shows_a_secret() {
    let disk = Scratch::new();
    let rule = "---\nforbid: [banned]\nrefuses: ['login --password letmein']\n---\nSee [this](./x.md?token=letmein).";
    disk.write("project/.dsh/rules/a.md", rule);
    disk.write("project/.dsh/injector.yml", "# letmein\nentries: [a\n");
    for format in ["text", "json", "sarif", "github"] {
        let ran = disk.run(&["check", "--format", format]);
        assert!(ran.stdout.contains("--password [redacted]") && !ran.stdout.contains("letmein"), "{}", ran.stdout);
    }
}

#[test]
fn a_program_is_shown_whole_for_trust_but_not_in_the_chat() {
    let disk = Scratch::new();
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "notify --token letmein"}]}]}}"#;
    disk.write("project/.dsh/hooks.json", hooks);
    disk.run(&["project"]).expect(0, &["notify --token letmein"]);
    let (mut sidecar, place) = (disk.serve(), serde_json::json!({ "cwd": disk.path("project") }));
    assert!(sidecar.call("project/list", place.clone()).to_string().contains("notify --token letmein"));
    let chat = sidecar.call("project/command", place).to_string();
    assert!(chat.contains("is hidden here") && !chat.contains("letmein"), "{chat}");
}
