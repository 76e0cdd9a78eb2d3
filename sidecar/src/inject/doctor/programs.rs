//! The versions of dsh and of the sidecar that the shim would start.

use super::{Diagnosis, profile::Package};
use crate::process::{self, Cancel, Limits};
use semver::{Version, VersionReq};
use std::{
    env::{self, consts},
    path::{Path, PathBuf},
    time::Duration,
};

const LIMITS: Limits = Limits { timeout: Duration::from_secs(20), max_output_bytes: 4096 };

fn version_of(program: &Path) -> Result<Version, String> {
    // Windows would also look beside this program, where dsh does not.
    let is_bare_name = program.parent() == Some("".as_ref());
    if is_bare_name && process::program::find(program.as_os_str(), ".".as_ref(), []).is_none() {
        return Err("cannot be started: it was not found".into());
    }
    let mut command = process::program::command(program, ".".as_ref(), []);
    command.arg("--version");
    let outcome =
        process::run(command, b"", LIMITS, &Cancel::new()).map_err(|error| format!("cannot be started: {error}"))?;
    let version = outcome.stdout.text().split_whitespace().find_map(|word| word.parse().ok());
    version.ok_or_else(|| match outcome.stderr.text().trim().lines().next() {
        Some(complaint) => format!("does not print its version, and says: {complaint}"),
        None => "does not print its version".into(),
    })
}

pub fn dsh_version(diagnosis: &mut Diagnosis, dsh_home: &Path) -> Option<Version> {
    match version_of("dsh".as_ref()) {
        Ok(version) => return Some(version),
        // The build from PyPI does not fall back to `~/.dsh`.
        Err(cause) if cause.contains("DSH_HOME") => diagnosis.fault(
            "`dsh` on PATH does not start without the variable DSH_HOME".into(),
            format!(
                "set DSH_HOME to dsh's folder, such as {}, wherever you run dsh or this command",
                dsh_home.display()
            ),
        ),
        Err(cause) => diagnosis.note(format!("dsh's version is not checked, because `dsh` on PATH {cause}")),
    }
    None
}

pub fn check_range(diagnosis: &mut Diagnosis, package: &Package, dsh: Option<&Version>) {
    let (Some(dsh), Some(range)) = (dsh, package.manifest["engines"]["dsh"].as_str()) else { return };
    // npm parts the bounds with spaces. One at a time, and as a release, so that a later pre-release is in range.
    let holds = |bound: &str| {
        let Ok(bound) = VersionReq::parse(bound) else { return false };
        let is_same_release = |other: &semver::Comparator| {
            (other.major, other.minor, other.patch) == (dsh.major, Some(dsh.minor), Some(dsh.patch))
        };
        let release = Version::new(dsh.major, dsh.minor, dsh.patch);
        bound.matches(if bound.comparators.iter().any(is_same_release) { dsh } else { &release })
    };
    if range.split_whitespace().all(holds) {
        diagnosis.ok(format!("dsh {dsh} is in the plugin's range, {range}"));
    } else {
        diagnosis.fault(
            format!("dsh {dsh} is outside the plugin's range, {range}"),
            "install a dsh in that range, or a release of the plugin for this dsh",
        );
    }
}

/// Looks where shim/sidecar/binary.js looks.
pub fn check_sidecar(diagnosis: &mut Diagnosis, package: &Package) {
    let name = format!("dsh-sidecar{}", consts::EXE_SUFFIX);
    let platform = consts::OS.replace("macos", "darwin").replace("windows", "win32");
    let arch = consts::ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
    let packaged = package.folder.join("bin").join(format!("{platform}-{arch}")).join(&name);
    let built = package.folder.join("target/release").join(&name);
    let build = if package.folder.join("Cargo.toml").exists() {
        format!("run `cargo build --release` in {}", package.folder.display())
    } else {
        format!(
            "run `dsh plugin remove`, then add the tarball for {platform}-{arch} (after an install from git: run `cargo install --force --git URL`)"
        )
    };
    let (path, remedy) = match env::var("DSH_SIDECAR").ok().filter(|path| !path.trim().is_empty()) {
        Some(chosen) if packaged.exists() => (PathBuf::from(chosen.trim()), "correct or unset DSH_SIDECAR".into()),
        Some(chosen) => (PathBuf::from(chosen.trim()), format!("{build}, then correct or unset DSH_SIDECAR")),
        None if packaged.exists() => (packaged, "run `dsh plugin remove`, then add the tarball again".into()),
        None if built.exists() => (built, build),
        None => (name.into(), build),
    };
    let needed = package.manifest["version"].as_str().unwrap_or("unknown");
    match version_of(&path) {
        Ok(version) if version.to_string() == needed => {
            diagnosis.ok(format!("its sidecar {} is version {version}", path.display()))
        }
        Ok(version) => diagnosis
            .fault(format!("its sidecar {} is version {version}, but it needs {needed}", path.display()), remedy),
        Err(cause) => diagnosis.fault(format!("its sidecar {} {cause}", path.display()), remedy),
    }
}
