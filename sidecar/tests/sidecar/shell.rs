//! The shell parser, through its library interface.

use dsh_sidecar::shell::{self, Script, ShellSyntax, WriteKind};
use proptest::{prelude::*, test_runner::RngSeed};
use std::path::Path;

fn parse(script: &str) -> Script {
    shell::parse(script, ShellSyntax::Posix, Some(Path::new("/p")), Some(Path::new("/home")))
}

fn short(path: &Path) -> String {
    let path = &dsh_sidecar::files::paths::tidy(path);
    crate::system::slashed(path.strip_prefix("/p").unwrap_or(path))
}

fn writes(script: &Script) -> String {
    let describe = |write: &shell::Write| match &write.kind {
        WriteKind::Replace(text) => format!("{} = {}", short(&write.path), text.as_deref().unwrap_or("?")),
        WriteKind::Append(text) => format!("{} += {}", short(&write.path), text.as_deref().unwrap_or("?")),
        WriteKind::Edit => format!("edit {}", short(&write.path)),
        WriteKind::CopyOf(source) => format!("{} from {}", short(&write.path), short(source)),
        WriteKind::Remove => format!("remove {}", short(&write.path)),
        WriteKind::Patch(_) => format!("patch {}", short(&write.path)),
        WriteKind::Restore { is_whole_tree: true } => "restore all".into(),
        WriteKind::Restore { .. } => format!("restore /{}", short(&write.path)),
        WriteKind::Sweep { takes_ignored, names, .. } => {
            format!("sweep /{} {names:?}{}", short(&write.path), if *takes_ignored { " ignored" } else { "" })
        }
    };
    script.commands.iter().flat_map(|command| &command.writes).map(describe).collect::<Vec<_>>().join(" · ")
}

#[test]
fn finds_each_simple_command() {
    for (script, expected) in [
        ("a 1 && b || c; d | e & f\ng # h", "a 1 · b · c · d · e · f · g"),
        ("if a; then b; elif c; then d; else e; fi; while f; do g; done", "a · b · c · d · e · f · g"),
        ("a \"x $(b `c` $(d $(e)))\"", "c · e · d $(e) · b `c` $(d $(e)) · a x $(b `c` $(d $(e)))"),
        ("echo 'rm x; y' \"a\\\"b\" c\\ d \\\n e", "echo rm x; y a\"b c d e"),
        ("echo $((1<<2))\nb", "echo $((1<<2)) · b"),
        ("((i<<=1)); ((a); b)", "a · b"),
        ("cat <<E\nrm x\n$(b)\nE\nc", "b · cat · c"),
        ("cat <<-'E' | d\n\t$(b)\n\tE\nc", "cat · d · c"),
        ("git commit -m \"$(cat <<'E'\nit's (done\nE\n)\"; b", "cat · git commit -m it's (done · b"),
        ("case $x in a|b) c;; (d) e ;; esac; f", "c · e · f"),
        ("x=$(case y in y) b;; esac); c", "b · c"),
        ("f() { a; }; function g { b; }; for x in 1 2; do c $x; done", "a · b · c 1 · c 2"),
        ("[[ a > b && (c) ]] && d", "[[ a b c ]] · d"),
        ("diff <(a) <(b); x=(1 2) c ${y:-$(d)}", "a · b · diff <(a) <(b) · d · c ${y:-$(d)}"),
        ("sudo -u x env A=1 timeout 5 a", "sudo -u x env A=1 timeout 5 a · env A=1 timeout 5 a · timeout 5 a · a"),
        ("bash -lc 'a; b'", "bash -lc a; b · a · b"),
        ("echo 'a 1' | sh; bash <<E\nb\nE", "echo a 1 · sh · a 1 · bash · b"),
        ("xargs -n 1 a; find . -exec b {} \\;", "xargs -n 1 a · a · find . -exec b {} ; · b {}"),
        ("c='git push'; $c -f; command -v rm", "git push -f · command -v rm"),
        ("a\r\nb 'unclosed", "a · b unclosed"),
        ("a\n) ;; fi b", "a · b"),
    ] {
        let parsed = parse(script);
        let texts: Vec<_> =
            parsed.commands.iter().map(|command| command.text()).filter(|text| !text.is_empty()).collect();
        assert_eq!(texts.join(" · "), expected, "{script}");
        assert!(!parsed.is_cut_short);
    }
}

#[test]
fn follows_the_folder_to_what_is_read() {
    for script in [
        "(cd web && make); cat db/a.sql",
        "cd db 2>/dev/null && cat a.sql",
        "pushd web; popd; cat db/a.sql",
        "cd web; cd -; cd x | true; cat db/a.sql",
        "git show HEAD~1:db/a.sql",
        "git -C db diff a.sql",
        "grep -n x db/a.sql",
        "env -C db cat a.sql",
        "bash -c 'cd db; wc < a.sql'",
        "d=db; cat \"$d\"/a.sql",
        "cd ~; psql --file=../p/db/a.sql",
        "cat $(pwd)/db/a.sql",
    ] {
        let reads: Vec<_> =
            parse(script).commands.iter().flat_map(|command| &command.reads).map(|path| short(path)).collect();
        assert_eq!(reads, ["db/a.sql"], "{script}");
    }
    for script in ["echo .env", "cd $x; cat a", "grep .env", "git add .env"] {
        assert!(parse(script).commands.iter().all(|command| command.reads.is_empty()), "{script}");
    }
}

#[test]
fn finds_plain_writes_with_their_text() {
    for (script, expected) in [
        ("echo a b > f 2>&1; make >/dev/null 2>log", "f = a b\n · log = ?"),
        ("printf '%s\\n' a b >> f", "f += a\nb\n"),
        ("cat > f <<'E'\n$x\nE", "f = $x\n"),
        ("echo -n a | sudo tee -a f g", "f += a · g += a"),
        ("(echo a; echo -e 'b\\tc') > f", "f = a\nb\tc\n"),
        ("for x in 1; do echo $x; done > f", "f = ?"),
        ("for x in a b; do echo $x > $x.txt; done; rm c", "a.txt = a\n · b.txt = b\n · remove c"),
        (
            "sed -i.bak -e s/a/b/ f; sed -ni '' p g; sed s/a/b/ h; perl -pi -e x i",
            "f.bak from f · edit f · edit g · edit i",
        ),
        ("cp a b; cp -r a b db; mv a db/", "b from a · db/a from a · db/b from b · db/a from a · remove a"),
        ("cd db; rm -rf -- -a *.sql $x; git rm b; git rm --cached c", "remove db/-a · remove db/*.sql · remove db/b"),
        ("git -C db log > f", "f = ?"),
        ("find . | xargs sed -i s/a/b/; find . -exec touch {} +", ""),
    ] {
        assert_eq!(writes(&parse(script)), expected, "{script}");
    }
}

#[test]
fn finds_what_is_discarded_or_swept() {
    for (script, expected) in [
        (
            "git checkout -- a b; git checkout .; git checkout main c",
            "restore /a · restore /b · restore / · restore /c",
        ),
        ("git -C db restore -s HEAD~1 a; git restore -SW b", "restore /db/a · restore /b"),
        ("git reset --hard; git checkout -f fix/a; git stash", "restore all · restore all · restore all"),
        ("git stash push -u -m x a", "restore /a · sweep /a []"),
        ("git checkout main; git checkout -b x origin/x; git restore --staged a; git reset a; git stash pop", ""),
        ("git clean -fdx; git clean -f -e x db; git clean -fn", "sweep / [] ignored · sweep /db []"),
        ("find data -delete", "sweep /data [] ignored"),
        ("find . -type f -name '*.o' -exec rm {} +", r#"sweep / ["*.o"] ignored"#),
        (r"find . -path ./x -prune -o \( -name a -o -name b \) -exec rm {} +", r#"sweep / ["a", "b"] ignored"#),
        ("find . ! -name a -delete; find db -delete -name a", "sweep / [] ignored · sweep /db [] ignored"),
        (r"find . \( -name a -o -size 0 \) -delete", "sweep / [] ignored"),
        ("find . -name a; find . -type d -empty -delete", ""),
        ("rsync -a --delete a/ db; rsync --delete a db", "sweep /db [] ignored · sweep /db/a [] ignored"),
        ("rsync -a a/ db; rsync -n --delete a/ db; rsync --delete a/ host:db", ""),
    ] {
        assert_eq!(writes(&parse(script)), expected, "{script}");
    }
}

#[test]
fn knows_the_scripts_that_write_only_what_they_name() {
    let is_plain = |script| parse(script).commands.iter().all(shell::Command::writes_only_what_it_names);
    for script in [
        "cd web && ls -la; cat $x | grep a | sort -u | head; rg -n a; find . -name '*.rs' | xargs wc -l",
        "sed -n '1,20p;/a/,+3p' f; sed -i 's/a\\/w/b/g' f; sed -E -e 's|a|b|' f",
        "mkdir -p a; rm -rf b; cp -r c d; mv e f; echo a | tee g > h",
        "git diff; git -C web log -3; git add -A; git branch -a",
        "LC_ALL=C timeout 5 env bash -c 'ls'; for f in *.rs; do wc -l $f; done",
    ] {
        assert!(is_plain(script), "{script}");
    }
    #[rustfmt::skip]
    let others = [
        "make", "./ls", "PATH=. ls", "timeout 5 make", "bash x.sh", "uv run ls", "echo $(make)", "rm $x", "rm a{1,2}",
        "ls | xargs rm", "sort -uo f f", "uniq a b", "rg --pre x a", "find . -delete", "find . -fprint f", "find . $x",
        "sed -n 'w f' a", "sed 's/a/b/w f' a", "sed -e p -ne 'w f' a", "sed -i.bak s/a/b/ f", "sed -f x a", "cp -b a b",
        "cp -r a/. b", "git diff --output=f", "git -c diff.external=x diff", "git push", "git checkout .",
        "time -o f ls", "f=a; true || f=b; rm $f", "false && cd a; rm b", "for f in *; do echo > $f.out; done",
    ];
    for script in others {
        assert!(!is_plain(script), "{script}");
    }
}

#[test]
fn a_pattern_sees_the_input_of_a_program_that_obeys_it() {
    let is_found = |script, pattern| {
        let pattern = regex::Regex::new(pattern).unwrap();
        parse(script).commands.iter().any(|command| command.matches(|text| pattern.is_match(text)))
    };
    for script in
        ["psql db <<E\nbegin;\nDROP\nTABLE a;\nE", "psql <<< 'drop table a'", "echo 'drop table a' | sudo psql"]
    {
        assert!(is_found(script, "(?i)^psql.*drop table"), "{script}");
    }
    assert!(!is_found("grep 'drop table' a.sql | psql", "(?i)^psql.*drop table"));
    for script in ["cat > notes.md <<E\ndrop table\nE", "sudo tee notes.md <<< 'drop table'"] {
        assert!(!is_found(script, "drop table"), "{script}");
    }
}

#[test]
fn knows_what_a_script_leaves_behind() {
    for (script, folder, has_background_work) in [
        ("cd vault; (cd a); cd b | true", Some("vault"), false),
        ("cd $x && a &>log", None, false),
        ("{ a; } & cd db", Some("db"), true),
        ("cd db; bash -c 'setsid a'", Some("db"), true),
    ] {
        let parsed = parse(script);
        assert_eq!(parsed.end_folder.as_deref().map(short).as_deref(), folder, "{script}");
        assert_eq!(parsed.leaves_background_work, has_background_work, "{script}");
    }
}

#[test]
fn a_here_document_may_fill_the_whole_script() {
    let text = "a b\n".repeat((shell::MAX_SCRIPT_BYTES - 64) / 4);
    for start in ["cat > f <<E", "cat <<'E' | sudo tee f"] {
        let parsed = parse(&format!("{start}\n{text}E"));
        assert!(!parsed.is_cut_short && writes(&parsed) == format!("f = {text}"), "{start}");
    }
}

#[test]
fn reads_powershell() {
    let script = "Set-Location db; if ($x) { Set-Content -Path a.sql -Value \"x`ny\" }; Remove-Item b";
    let parsed = shell::parse(script, ShellSyntax::PowerShell, Some(Path::new("/p")), None);
    assert_eq!(writes(&parsed), "db/a.sql = x\ny · remove db/b");
}

#[test]
fn spells_a_command_without_its_trimmings() {
    assert_eq!(
        parse("X=1 /bin/git -C web push").commands[0].spellings(),
        ["X=1 /bin/git -C web push", "/bin/git -C web push", "git push"]
    );
}

#[test]
fn says_when_a_script_passes_a_limit() {
    let doubling = format!("a=x; {}", "a=$a$a; ".repeat(64));
    let repeated = ["(", "$(", "${", "\"$(", "<(", "sudo ", "eval ", "a;", "a|", "for a in 1; do "]
        .map(|piece| piece.repeat(12_000));
    for script in repeated.into_iter().chain([doubling, "x".repeat(shell::MAX_SCRIPT_BYTES + 1)]) {
        assert!(parse(&script).is_cut_short, "{}", &script[..20]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2_000) })]

    #[test]
    fn any_text_parses(pieces in prop::collection::vec(prop::sample::select(&[
        "a", "é", "-é", " ", "\n", "\t", ";", ";;", "&", "|", "(", ")", "{", "}", "<", ">", "<<", "<<-", "'", "\"", "`", "\\", "$",
        "$(", "${", "((", "[[ ", "]]", "#", "=", "~", "2", "case ", " in ", "esac", "bash -c ", "cd ", "printf ", "%", "@'\n",
    ][..]), 0..24)) {
        for syntax in [ShellSyntax::Posix, ShellSyntax::PowerShell] {
            shell::parse(&pieces.concat(), syntax, None, None);
        }
    }
}
