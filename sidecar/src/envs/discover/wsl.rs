//! Environments inside WSL distributions.

use super::{found::Discovered, probe::Prober};
use crate::{
    envs::{
        entry::{Entry, EnvironmentKind},
        layout,
    },
    message,
};
use std::{path::Path, thread};

/// Prints `ROLE<tab>PREFIX<tab>PYTHON<tab>RSCRIPT` for each conda environment, then for the system.
const SURVEY: &str = r#"show() { p=; r=; for f in "$2/bin/python3" "$2/bin/python"; do [ -x "$f" ] && p=$f; done; [ -x "$2/bin/Rscript" ] && r=$2/bin/Rscript; printf '%s\t%s\t%s\t%s\n' "$1" "$2" "$p" "$r"; }; { for d in "$HOME"/*conda* "$HOME"/*forge* "$HOME/micromamba" "$HOME/.conda" /opt/*conda* /opt/*forge*; do printf '%s\n' "$d" "$d"/envs/*; done; cat "$HOME/.conda/environments.txt" 2>/dev/null; } | while IFS= read -r e; do if [ -d "$e/condabin" ]; then show base "$e"; elif [ -d "$e/conda-meta" ]; then show env "$e"; fi; done; show system /usr"#;

pub(super) fn find(prober: &Prober) -> Discovered {
    let program = layout::find_program("wsl", &layout::search_path());
    program.map(|program| scan(&program, prober)).unwrap_or_default()
}

/// Asks all distributions side by side.
pub fn scan(wsl: &Path, prober: &Prober) -> Discovered {
    prober.consult(wsl, || {
        let names = prober.run(wsl, &["--list", "--quiet"])?;
        let (names, ..) = encoding_rs::UTF_16LE.decode(&names);
        let distros =
            names.lines().map(str::trim).filter(|name| !name.is_empty() && !name.starts_with("docker-desktop"));
        Ok(thread::scope(|threads| {
            let surveys: Vec<_> = distros.map(|distro| threads.spawn(move || survey(wsl, distro, prober))).collect();
            let mut found = Discovered::default();
            surveys.into_iter().flat_map(|survey| survey.join()).for_each(|answer| found.append(answer));
            found
        }))
    })
}

fn survey(wsl: &Path, distro: &str, prober: &Prober) -> Discovered {
    let output = match prober.run(wsl, &["-d", distro, "--exec", "sh", "-c", SURVEY]) {
        Ok(output) => output,
        Err(why) => {
            return Discovered::warning(message!(
                "The WSL distribution {distro} {why}.",
                "WSL 发行版 {distro} {why}。"
            ));
        }
    };
    let mut entries: Vec<Entry> = Vec::new();
    for line in String::from_utf8_lossy(&output).lines() {
        let [role, prefix, python, rscript] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
        let name = match role {
            "system" if !entries.is_empty() => continue,
            "system" | "base" if entries.iter().all(|entry| entry.name != role) => role,
            _ => prefix.rsplit('/').next().unwrap_or(prefix),
        };
        if entries.iter().all(|entry| entry.prefix != prefix) {
            let [python, rscript] = [python, rscript].map(|path| Some(path.to_owned()).filter(|path| !path.is_empty()));
            let command = |path: &Option<String>| Some(format!("wsl.exe -d {distro} -- {}", path.as_ref()?));
            entries.push(Entry {
                kind: EnvironmentKind::Wsl,
                name: name.into(),
                prefix: prefix.into(),
                distro: Some(distro.into()),
                python_command: command(&python),
                rscript_command: command(&rscript),
                python,
                rscript,
            });
        }
    }
    Discovered { entries, warnings: Vec::new() }
}
