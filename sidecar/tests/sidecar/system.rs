//! What the tests do differently on each system: spelling paths, making links, and starting programs.

use std::{
    env, fs,
    path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path, PathBuf},
    process::Command,
};

/// Without these, Windows programs find neither their libraries nor Git.
const WINDOWS_VARIABLES: [&str; 6] = ["SystemRoot", "ComSpec", "PATHEXT", "ProgramFiles", "TEMP", "TMP"];

/// The ending of the file that [`write_program`] gives.
pub const STARTER_ENDING: &str = if cfg!(windows) { ".cmd" } else { "" };

/// With this system's separator for each `/`.
pub fn native(text: &str) -> String {
    text.replace('/', MAIN_SEPARATOR_STR)
}

/// With `/` for each of this system's separators. A shell script can hold such a path on every system.
pub fn slashed(text: impl AsRef<Path>) -> String {
    text.as_ref().to_str().unwrap().replace(MAIN_SEPARATOR, "/")
}

/// Whether a file may have this name here.
pub fn is_allowed_name(name: &str) -> bool {
    !(cfg!(windows) && name.contains(|c: char| c.is_control() || r#"<>:"|?*\"#.contains(c)))
}

/// How this system words an exit code.
pub fn exit_status(code: i32) -> String {
    format!("exit {}: {code}", if cfg!(windows) { "code" } else { "status" })
}

/// The words that start the real binary. `DSH_TEST_RUNNER` names an emulator, if it was built for another processor.
pub fn sidecar_words() -> Vec<String> {
    let runner = env::var("DSH_TEST_RUNNER").unwrap_or_default();
    runner.split_whitespace().chain([env!("CARGO_BIN_EXE_dsh-sidecar")]).map(str::to_owned).collect()
}

/// The same for a shell script.
pub fn sidecar_line() -> String {
    sidecar_words().iter().map(|word| format!("'{}'", slashed(word))).collect::<Vec<_>>().join(" ")
}

pub fn is_emulated() -> bool {
    sidecar_words().len() > 1
}

/// On Windows this is Git's bash, because the one on PATH would be WSL's.
pub fn bash() -> PathBuf {
    match env::var_os("ProgramFiles").filter(|_| cfg!(windows)) {
        Some(programs) => Path::new(&programs).join(r"Git\bin\bash.exe"),
        None => "bash".into(),
    }
}

/// Leaves the command no variables but PATH, this home folder, and what the system itself needs.
pub fn isolate<'c>(command: &'c mut Command, home: &Path) -> &'c mut Command {
    command.env_clear().env("PATH", env::var_os("PATH").unwrap_or_default()).env("HOME", home);
    if cfg!(windows) {
        command.envs(WINDOWS_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command.env("USERPROFILE", home);
    }
    command
}

/// A relative `target` starts from the link's folder.
pub fn symlink(target: impl AsRef<Path>, link: &Path) {
    #[cfg(unix)]
    std::os::unix::fs::symlink(target, link).unwrap();
    #[cfg(windows)]
    {
        use std::os::windows::fs::{symlink_dir, symlink_file};
        let target = PathBuf::from(native(target.as_ref().to_str().unwrap()));
        let is_folder = link.parent().unwrap().join(&target).is_dir();
        if is_folder { symlink_dir(target, link) } else { symlink_file(target, link) }.unwrap();
    }
    assert!(link.is_symlink(), "this system made no link at {}", link.display());
}

/// Windows has no mode bits, and runs a file without them.
pub fn make_executable(path: &Path) {
    assert!(path.is_file());
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}

/// Makes `path` a program that runs a shell script, and gives the file that the system starts.
///
/// On Windows that is a `.cmd` file beside the script, as npm installs them.
pub fn write_program(path: &Path, script: &str) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let script = format!("#!/bin/sh\n{script}\n");
    if cfg!(windows) {
        fs::write(path, script).unwrap();
        let starter = PathBuf::from(format!("{}{STARTER_ENDING}", path.display()));
        fs::write(&starter, format!("@\"{}\" \"{}\" %*\r\n", bash().display(), slashed(path))).unwrap();
        return starter;
    }
    // Written by a child: a descriptor that a parallel test's fork inherits would make the file "busy".
    let draft = PathBuf::from(format!("{}.draft", path.display()));
    fs::write(&draft, script).unwrap();
    assert!(Command::new("cp").args([&draft, path]).status().unwrap().success());
    fs::remove_file(draft).unwrap();
    make_executable(path);
    path.to_owned()
}

/// Ends the processes with these ids, as a shell script knows them, in this order.
pub fn kill<'i>(ids: impl Iterator<Item = &'i str>) {
    let script = "for id; do kill -s KILL $id || exit; done";
    assert!(Command::new(bash()).args(["-c", script, "kill"]).args(ids).status().unwrap().success());
}

/// For an id that a shell script wrote. A process that has ended and was not yet waited for does not count.
pub fn is_running(id: &str) -> bool {
    // Git's `ps` cannot pick columns.
    let script = if cfg!(windows) { r#"cut -d " " -f 3 "/proc/$0/stat""# } else { r#"ps -o stat= -p "$0""# };
    let state = Command::new(bash()).args(["-c", script, id]).output().unwrap().stdout;
    !state.is_empty() && !state.starts_with(b"Z")
}
