use super::{World, assert_has};
use crate::{
    support::saved_variants,
    system::{self, STARTER_ENDING},
};
use serde_json::json;
use std::{fs, process::Command, time::Duration};

const COUNT_RUN: &str = r#"echo >> "$HOME/runs""#;

fn runs(world: &World) -> usize {
    fs::read_to_string(world.scratch.path("home/runs")).unwrap_or_default().len()
}

#[test]
fn finds_the_projects_environments_from_a_folder_inside_it() {
    let mut world = World::new();
    ["project/.venv", "project/venv", "project/api/.venv", "elsewhere/.venv"].iter().for_each(|at| world.venv(at));
    world.scratch.write("project/.venv/pyvenv.cfg", "uv = 0.9.2\nversion_info = 3.13.1\n");
    world.scratch.write("project/win/pyvenv.cfg", "version_info = 3.9.13.final.0\r\n");
    world.programs("project/win", &["Scripts/python.exe"]);
    world.conda("project/.pixi/envs/default", &["bin/python"]);
    world.scratch.write("project/broken/pyvenv.cfg", "");
    world.scratch.link("project/broken/bin/python", "gone");
    world.session["workspace"] = world.text("project/api").into();
    assert_eq!(
        world.listed(),
        [
            "venv:api/.venv  (Python 3.11.7)  @/project/api/.venv",
            "venv:project/.venv  (Python 3.13.1)  @/project/.venv",
            "venv:venv  (Python 3.11.7)  @/project/venv",
            "venv:win  (Python 3.9.13)  @/project/win",
            "pixi:default  (Python 3.12.4)  @/project/.pixi/envs/default",
            "Warning: @/project/broken is broken: the Python that it was made from is gone.",
        ]
    );
    assert_eq!(world.call("list")["entries"][1]["manager"], "uv");
}

#[test]
fn finds_pyenv_versions_in_order() {
    let mut world = World::new();
    for version in ["3.10.4", "3.9.1"] {
        world.programs(&format!("home/.pyenv/versions/{version}"), &["bin/python"]);
    }
    world.venv("home/.pyenv/versions/3.9.1/envs/web");
    world.scratch.link("home/.pyenv/versions/web", "home/.pyenv/versions/3.9.1/envs/web");
    assert_eq!(
        world.listed(),
        [
            "pyenv:3.9.1  (Python 3.9.1)  @/home/.pyenv/versions/3.9.1",
            "pyenv:3.10.4  (Python 3.10.4)  @/home/.pyenv/versions/3.10.4",
            "pyenv:web  (Python 3.11.7)  @/home/.pyenv/versions/web",
        ]
    );
}

#[test]
fn finds_what_other_python_tools_keep() {
    let mut world = World::new();
    let data = "home/.local/share";
    for prefix in ["project/packages/api/.venv", "project/.tox/py311", "home/.virtualenvs/scraper", "workon/moved"] {
        world.venv(prefix);
    }
    for (name, project) in [("shop-Ab3_x-9Q", "project"), ("blog-Zz81kLmn", "elsewhere")] {
        world.venv(&format!("{data}/virtualenvs/{name}"));
        world.scratch.write(format!("{data}/virtualenvs/{name}/.project"), world.text(project));
    }
    world.venv(&format!("{data}/hatch/env/virtual/shop/x9Q_Ab3k/docs"));
    world.programs(&format!("{data}/uv/python/cpython-3.13.2-linux-x86_64-gnu"), &["bin/python3"]);
    world.programs(&format!("{data}/mise/installs/python/3.12.9"), &["bin/python"]);
    world.scratch.link(format!("{data}/mise/installs/python/3.12"), format!("{data}/mise/installs/python/3.12.9"));
    insta::assert_snapshot!(world.listed().join("\n"), @r"
    venv:.venv  (Python 3.11.7)  @/project/packages/api/.venv
    venv:py311  (Python 3.11.7)  @/project/.tox/py311
    pipenv:shop-Ab3_x-9Q  (Python 3.11.7)  @/home/.local/share/virtualenvs/shop-Ab3_x-9Q
    venv:scraper  (Python 3.11.7)  @/home/.virtualenvs/scraper
    hatch:docs  (Python 3.11.7)  @/home/.local/share/hatch/env/virtual/shop/x9Q_Ab3k/docs
    uv:cpython-3.13.2-linux-x86_64-gnu  (Python 3.13.2)  @/home/.local/share/uv/python/cpython-3.13.2-linux-x86_64-gnu
    mise:3.12.9  (Python 3.12.9)  @/home/.local/share/mise/installs/python/3.12.9
    ");
    world.sidecar = World::serve(&world.scratch, &[("WORKON_HOME", "workon")]);
    assert_has(&world.env("python=moved"), "@/workon/moved/bin/python");
}

#[test]
fn finds_only_this_projects_poetry_environments() {
    let mut world = World::new();
    let formula = "import base64, hashlib, sys; \
                   print(base64.urlsafe_b64encode(hashlib.sha256(sys.argv[1].encode()).digest()).decode()[:8], end='')";
    let project = if cfg!(windows) { world.text("project").to_lowercase() } else { world.text("project") };
    let hash = Command::new(system::bash())
        .args(["-c", r#"python3 -c "$0" "$1""#, formula, &project])
        .output()
        .unwrap()
        .stdout;
    let name = format!("demo-{}-py3.11", String::from_utf8(hash).unwrap());
    world.scratch.write("project/pyproject.toml", "");
    for folder in ["cache/virtualenvs", "cache/moved"] {
        world.venv(&format!("{folder}/{name}"));
        world.venv(&format!("{folder}/demo-AAAAAAAA-py3.11"));
    }
    world.sidecar = World::serve(&world.scratch, &[("POETRY_CACHE_DIR", "cache")]);
    assert_eq!(world.listed(), [format!("poetry:{name}  (Python 3.11.7)  @/cache/virtualenvs/{name}")]);
    for (variant, bytes) in saved_variants("[virtualenvs]\npath = \"{cache-dir}/moved\"\n") {
        world.scratch.write("project/poetry.toml", bytes);
        assert_eq!(world.listed(), [format!("poetry:{name}  (Python 3.11.7)  @/cache/moved/{name}")], "{variant}");
    }
    world.scratch.write("project/poetry.toml", "[virtualenvs");
    assert_has(&world.listed()[1], "Warning: @/project/poetry.toml: ");
}

#[test]
fn finds_conda_and_mamba_environments_without_running_anything() {
    let mut world = World::new();
    world.conda("forge", &["bin/python"]);
    world.script("forge/condabin/conda", COUNT_RUN);
    world.scratch.link("bin/conda", "forge/condabin/conda");
    world.conda("forge/envs/single cell", &["bin/python", "bin/Rscript"]);
    world.conda("home/shared/tools", &[]);
    world.conda("home/micromamba/envs/fast", &["python.exe", "Scripts/Rscript.exe"]);
    world.conda("far/away", &["bin/Rscript"]);
    world.scratch.write("forge/envs/.conda_envs_dir_test", "");
    let registry = ["far/away", "forge", "removed"].map(|at| world.text(at)).join(" \n\n");
    let settings = "channels: [conda-forge]\nenvs_dirs:\n  - $HOME/shared # mine\n";
    for ((variant, registry), (_, settings)) in saved_variants(&registry).into_iter().zip(saved_variants(settings)) {
        world.scratch.write("home/.conda/environments.txt", registry);
        world.scratch.write("home/.condarc", settings);
        let mut listed = world.listed();
        listed.sort();
        let expected = [
            "conda:away  (R 4.3.3)  @/far/away",
            "conda:base  (Python 3.12.4)  @/forge",
            "conda:fast  (Python 3.12.4, R 4.3.3)  @/home/micromamba/envs/fast",
            "conda:single cell  (Python 3.12.4, R 4.3.3)  @/forge/envs/single cell",
            "conda:tools  (tools only)  @/home/shared/tools",
        ];
        assert_eq!(listed, expected, "{variant}");
    }
    assert_eq!(runs(&world), 0);

    world.scratch.write("home/.condarc", "envs_dirs: [");
    assert_has(&world.env("list"), "Warning: @/home/.condarc: envs_dirs cannot be read");
    assert_eq!(runs(&world), 1);
}

#[test]
fn asks_a_wrapper_and_reuses_its_answer() {
    let mut world = World::new();
    world.conda("hidden", &["bin/python", "condabin/conda"]);
    world.conda("another", &["bin/python"]);
    let answer = json!({ "envs": [world.text("another"), world.text("hidden")] });
    world.script("bin/conda", &format!("{COUNT_RUN}; [ \"$*\" = 'env list --json' ] && echo '{answer}'"));
    let expected = ["conda:another  (Python 3.12.4)  @/another", "conda:base  (Python 3.12.4)  @/hidden"];
    assert_eq!(world.listed(), expected);
    assert_eq!(world.listed(), expected);
    assert_eq!(runs(&world), 1);
    world.env("refresh");
    assert_eq!(runs(&world), 2);
    world.config = json!({ "listTtlMs": 1 });
    std::thread::sleep(Duration::from_millis(2));
    world.listed();
    assert_eq!(runs(&world), 3);
}

#[test]
fn a_probe_that_fails_is_a_warning() {
    let mut world = World::new();
    world.venv("project/.venv");
    for (body, timeout, why) in [
        ("sleep 60", 50, "did not answer within 50 ms"),
        ("echo broken >&2; exit 3", 20_000, &format!("failed ({}): broken", system::exit_status(3))),
        ("echo hello", 20_000, "gave no list"),
    ] {
        world.script("bin/conda", body);
        world.config = json!({ "probeTimeoutMs": timeout });
        let text = world.env("refresh");
        assert_has(&text, "venv:.venv");
        assert_has(&text, &format!("Warning: @/bin/conda{STARTER_ENDING} {why}"));
    }
    world.config = json!({ "condaCommand": "no-such-conda", "prependpath": false });
    assert_has(&world.env("list"), "there is no program \"no-such-conda\"");
    assert_has(&world.env("list"), "no setting \"prependpath\"");
}

#[test]
fn listing_runs_nothing_from_the_workspace() {
    let mut world = World::new();
    world.venv("project/.venv");
    for program in ["project/.venv/bin/python", "project/bin/conda", "project/bin/Rscript", "project/bin/helper"] {
        world.script(program, COUNT_RUN);
    }
    assert_has(
        &world.env("list"),
        &format!("@/project/bin/conda{STARTER_ENDING} was not run, because it is inside the workspace"),
    );
    let link = world.scratch.link("bin/conda", "project/bin/conda");
    assert_has(&world.env("refresh"), "@/bin/conda was not run");
    fs::remove_file(link).unwrap();
    world.script("bin/conda", "helper");
    assert_has(&world.env("refresh"), &format!("@/bin/conda{STARTER_ENDING} failed"));
    assert_eq!(runs(&world), 0);
}

#[test]
fn finds_r_in_each_platforms_layout() {
    let mut world = World::new();
    for (prefix, rscript, home, version) in [
        ("Program Files/R/R-4.4.1", "bin/x64/Rscript.exe", "", "4.4.1"),
        ("Versions/4.3-arm64", "Resources/bin/Rscript", "Resources", "4.3.2"),
        ("own", "bin/Rscript", "lib/R", "4.2.0"),
        ("linked", "bin/Rscript", "lib64/R", "3.6.3"),
    ] {
        world.programs(prefix, &[rscript]);
        let description = format!("Package: base\nVersion: {version}\n");
        world.scratch.write(format!("{prefix}/{home}/library/base/DESCRIPTION"), description);
    }
    world.scratch.link("Versions/Current", "Versions/4.3-arm64");
    world.scratch.link("bin/Rscript", "linked/bin/Rscript");
    world.config =
        json!({ "standaloneRRoots": (["Program Files/R", "Versions", "own", "none"].map(|at| world.text(at))) });
    assert_eq!(
        world.listed(),
        [
            "r:R-4.4.1  (R 4.4.1)  @/Program Files/R/R-4.4.1",
            "r:4.3-arm64  (R 4.3.2)  @/Versions/4.3-arm64",
            "r:own  (R 4.2.0)  @/own",
            "r:linked  (R 3.6.3)  @/linked",
            "Warning: standaloneRRoots: there is no R in @/none.",
        ]
    );
}

/// The stand-in for wsl.exe runs the real survey script, with a home folder for each distribution. That takes a Unix.
#[cfg(unix)]
#[test]
fn reads_wsl_side_by_side_from_its_utf16_list() {
    use dsh_sidecar::{
        envs::discover::{probe::Prober, wsl},
        process::Cancel,
    };
    let world = World::new();
    world.conda("Ubuntu-22.04/miniconda3", &["bin/python", "condabin/conda"]);
    world.conda("Ubuntu-22.04/miniconda3/envs/stats", &["bin/Rscript"]);
    let names = "Ubuntu-22.04\r\n数据\r\ndocker-desktop\r\nStopped\r\n\r\n";
    world.scratch.write("names", names.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    // Each waits for the other, so one after the other would never end.
    let body = r#"cd "$(dirname "$0")"; [ "$1" = --list ] && exec cat names
        [ "$2" = Stopped ] && exit 1
        touch "$2.asked"; until [ -e 数据.asked ] && [ -e Ubuntu-22.04.asked ]; do sleep 0.01; done
        export HOME="$PWD/$2"; shift 3; exec "$@""#;
    let cancel = Cancel::new();
    let prober = Prober::new(Duration::from_secs(30), Duration::ZERO, &[], &cancel);
    let found = wsl::scan(&world.script("wsl.exe", body), &prober);

    let named = |distro: &str, name: &str| {
        found.entries.iter().find(|entry| entry.distro.as_deref() == Some(distro) && entry.name == name)
    };
    let python = named("Ubuntu-22.04", "base").unwrap().python_command.as_ref().unwrap();
    assert_eq!(world.short(python), "wsl.exe -d Ubuntu-22.04 -- @/Ubuntu-22.04/miniconda3/bin/python");
    let stats = named("Ubuntu-22.04", "stats").unwrap();
    assert!(stats.python.is_none() && stats.rscript_command.is_some());
    assert!(named("Ubuntu-22.04", "system").is_none());
    // Unless this machine has a conda in /opt.
    assert!(named("数据", "system").is_some_and(|entry| entry.prefix == "/usr") || named("数据", "base").is_some());
    assert!(found.entries.iter().all(|entry| entry.distro.as_deref() != Some("docker-desktop")));
    let warnings: Vec<_> = found.warnings.iter().map(|warning| warning.english()).collect();
    assert_eq!(warnings, [format!("The WSL distribution Stopped failed ({}): no message.", system::exit_status(1))]);
}
