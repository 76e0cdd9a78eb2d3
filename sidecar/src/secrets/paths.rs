//! Files that are secret by their path.

use std::path::Path;

/// Everything in these folders is a secret.
const KEY_FOLDERS: [&str; 4] = [".ssh", ".aws", ".gnupg", ".azure"];
const FILE_NAMES: [&str; 15] = [
    ".env",
    ".envrc",
    ".dev.vars",
    ".git-credentials",
    ".npmrc",
    ".netrc",
    "_netrc",
    ".pypirc",
    ".pgpass",
    ".htpasswd",
    ".dockercfg",
    ".vault-token",
    ".terraformrc",
    ".claude.json",
    "kubeconfig",
];
/// Ordinary names that hold credentials in one particular folder.
const FILES_IN_FOLDERS: [(&str, &str); 4] =
    [(".kube", "config"), (".docker", "config.json"), (".dsh", "mcp.json"), ("gh", "hosts.yml")];
const PREFIXES: [&str; 4] = [".env.", ".env-", ".env_", ".dev.vars."];
const SUFFIXES: [&str; 14] = [
    ".env",
    ".pem",
    ".key",
    ".p12",
    ".pfx",
    ".jks",
    ".keystore",
    ".ppk",
    ".kdbx",
    ".kubeconfig",
    ".tfvars",
    ".tfvars.json",
    ".tfstate",
    ".tfstate.backup",
];
/// As a file's stem or a folder's name, these mark data as secret. Code and prose with such a name are about secrets.
const TELLING_NAMES: [&str; 3] = ["credentials", "secret", "secrets"];
const TELLING_PREFIXES: [&str; 5] = ["client_secret", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const CODE_AND_PROSE: [&str; 40] = [
    "md", "mdc", "mdx", "markdown", "rst", "adoc", "html", "css", "scss", "vue", "svelte", "js", "jsx", "mjs", "cjs",
    "ts", "tsx", "mts", "cts", "py", "pyi", "rb", "php", "go", "rs", "java", "kt", "scala", "swift", "dart", "c", "h",
    "cc", "cpp", "hpp", "cs", "ex", "lua", "tf", "proto",
];
/// `.env.example` and `id_rsa.pub` are meant to be shared.
const SHARED_EXTENSIONS: [&str; 6] = ["example", "sample", "template", "tmpl", "dist", "pub"];

/// Whether the file's name, or that of a folder above it, is one that usually holds credentials.
///
/// Every name in `path` is judged, so pass the part below the project's root: a project may itself lie in `secrets/`.
pub fn is_secret_file(path: &Path) -> bool {
    let path = path.to_string_lossy().to_ascii_lowercase();
    let mut names = path.rsplit(std::path::is_separator).filter(|name| !name.is_empty());
    let Some(file) = names.next() else { return false };
    let folders = names;

    if KEY_FOLDERS.contains(&file) || folders.clone().any(|folder| KEY_FOLDERS.contains(&folder)) {
        return true;
    }
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    if SHARED_EXTENSIONS.contains(&extension) {
        return false;
    }
    let parent = folders.clone().next().unwrap_or_default();
    if FILE_NAMES.contains(&file)
        || FILES_IN_FOLDERS.contains(&(parent, file))
        || PREFIXES.iter().any(|prefix| file.starts_with(prefix))
        || SUFFIXES.iter().any(|suffix| file.ends_with(suffix))
    {
        return true;
    }
    if CODE_AND_PROSE.contains(&extension) {
        return false;
    }
    let stem = file.trim_start_matches('.').split('.').next().unwrap_or_default();
    TELLING_NAMES.contains(&stem)
        || TELLING_PREFIXES.iter().any(|prefix| stem.starts_with(prefix))
        || folders.clone().any(|folder| folder == ".env" || TELLING_NAMES.contains(&folder.trim_start_matches('.')))
}
