//! Which flags of well-known programs take a value. In a list, a `?` marks a value that can only be attached: `-uno`.

use super::{options, programs};

#[rustfmt::skip]
const GIT: &[(&str, &str)] = &[
    ("commit", "-m -F -C -c -t -u? -S? --message --file --reuse-message --reedit-message --template --author --date \
        --fixup --squash --cleanup --trailer --pathspec-from-file"),
    ("push", "-o --push-option --repo --receive-pack --exec"),
    ("merge", "-m -F -s -X -S? --message --file --strategy --strategy-option --into-name"),
    ("pull fetch", "-s -X -o -j -S? --strategy --strategy-option --depth --upload-pack"),
    ("rebase", "-s -X -x -C -S? -r? --onto --strategy --strategy-option --exec"),
    ("cherry-pick revert", "-m -X -S? --mainline --strategy --strategy-option"),
    ("tag", "-m -F -u -n? --message --file --local-user --sort --format"),
    ("stash", "-m --message"),
    ("notes", "-m -F -C -c --message --file --ref"),
    ("checkout", "-b -B --orphan --conflict --pathspec-from-file"),
    ("switch", "-c -C --create --force-create --orphan --conflict"),
    ("restore", "-s --source --conflict --pathspec-from-file"),
    ("branch", "-u --set-upstream-to --sort --format --points-at"),
    ("worktree", "-b -B --reason --expire"),
    ("clean", "-e --exclude"),
    ("clone", "-b -o -c -j -u --branch --origin --config --depth --reference --filter"),
    ("config", "-f --file --blob --type --default --comment"),
    ("log show diff", "-n -S -G -L -O -U? -M? -C? --grep --author --committer --since --until --max-count"),
    ("grep", "-e -f -A -B -C -m"),
    ("update-ref", "-m"),
    ("add am apply bisect filter-branch gc init mv prune reflog remote reset rm status submodule", ""),
];

/// Their short flags are single letters, so `-rf` is the same as `-f -r`.
#[rustfmt::skip]
const GROUPING: &[(&str, &str)] = &[
    ("git", "-C -c --git-dir --work-tree --namespace"),
    ("rm rmdir ls chmod chown", ""),
    ("cp mv ln", "-t -S --target-directory --suffix"),
    ("sed", "-e -f -i? --expression --file"),
    ("grep rg", "-e -f -A -B -C -m -g --regexp --file --glob --include --exclude"),
    ("gh", "-t -b -F -R -H -B -X -l -a -q --title --body --body-file --repo --head --base --method --label --jq --notes"),
    ("curl", "-X -H -d -o -u -A -F -T -w --request --header --data --data-raw --output --user --form"),
    ("psql", "-c -d -f -h -p -U --command --dbname --file --host --port --username"),
    ("pip pip3", "-r -c -e -i -t --requirement --constraint --editable --index-url --target"),
    ("pytest", "-k -m -p -c -o -n -W -r"),
    ("cargo", "-p -F -j -Z --package --features --manifest-path --target --bin --test --example --profile --config"),
    ("make", "-C -f -j? --directory --file"),
    ("docker podman", "-H -e -w --host --context --env --workdir --volume --name --file --project-name --build-arg"),
    ("kubectl helm", "-n -l -o --namespace --context --kube-context --kubeconfig --selector --output --filename"),
];

/// Their flags are whole words after one dash, so `-delete` holds no `-d`.
const WHOLE_WORDS: &[(&str, &str)] = &[
    ("find", "-name -iname -path -ipath -regex -type -perm -size -mtime -mmin -newer -printf"),
    ("terraform tofu", "-var -var-file -target -out"),
    ("go", "-run -o -tags -ldflags -C"),
    ("java javac mvn gcc clang ffmpeg openssl xcodebuild pwsh powershell", ""),
    ("remove-item move-item copy-item new-item set-content stop-process invoke-webrequest invoke-expression", ""),
];

/// The default is for a program that we do not know.
#[derive(Default)]
pub struct Flags {
    valued: &'static str,
    /// Those that the table of programs which run programs has.
    valued_as_runner: &'static [&'static str],
    pub are_grouped: bool,
    pub are_whole_words: bool,
}

fn row(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(names, _)| names.split(' ').any(|one| one == name)).map(|(_, valued)| *valued)
}

impl Flags {
    /// `program` is in lower case.
    pub fn of(program: &str) -> Self {
        let (grouping, whole_words) = (row(GROUPING, program), row(WHOLE_WORDS, program));
        Self {
            valued: grouping.or(whole_words).unwrap_or_default(),
            valued_as_runner: programs::valued_options(program),
            are_grouped: grouping.is_some(),
            are_whole_words: whole_words.is_some(),
        }
    }

    /// `None` for a word that is no well-known subcommand.
    pub fn of_git(subcommand: &str) -> Option<Self> {
        Some(Self { valued: row(GIT, subcommand)?, are_grouped: true, ..Self::default() })
    }

    pub fn takes_next(&self, flag: &str) -> bool {
        self.valued.split(' ').any(|one| one == flag) || options::is_among(self.valued_as_runner, flag)
    }

    pub fn takes_rest(&self, flag: &str) -> bool {
        self.valued.split(' ').any(|one| one.strip_suffix('?') == Some(flag))
    }
}
