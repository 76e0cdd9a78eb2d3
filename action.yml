# See docs/check.md. Inputs reach the scripts only as variables, so none can become a command.
name: dsh-sidecar check
description: Holds a pull request or a push to the project's agent rules, and annotates what breaks them.
branding:
  icon: shield
  color: blue

inputs:
  since:
    description: The commit to compare with. By default, the pull request's base or the commit before the push.
    default: ''
  all:
    description: Also report old violations and old faults of the setup.
    default: 'false'
  strict:
    description: Fail on warnings too.
    default: 'false'
  verify:
    description: Also run the rules' verify commands.
    default: 'false'
  allow:
    description: The rules to waive for this run, one on each line or with commas between them.
    default: ''
  max-tokens:
    description: Fail when more tokens than this are always on.
    default: ''
  working-directory:
    description: The project's folder.
    default: .
  tarball:
    description: The path or URL of the package's tarball. By default, the dsh-sidecar on PATH, or else this action's own version.
    default: ''

runs:
  using: composite
  steps:
    - name: Get dsh-sidecar
      shell: bash
      env:
        TARBALL: ${{ inputs.tarball }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: |
        if [[ -z $TARBALL ]] && command -v dsh-sidecar; then exit; fi
        folder=$(mktemp -d "$RUNNER_TEMP/dsh-sidecar.XXXXXX")
        download() { curl --fail --silent --show-error --location --retry 3 --output "$folder/package.tgz" --url "$1"; }
        release=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF

        if [[ $TARBALL =~ ^https?:// ]]; then
          download "$TARBALL"
        elif [[ -n $TARBALL ]]; then
          cp -- "$TARBALL" "$folder/package.tgz"
        elif [[ $ACTION_REF != v* ]] || ! download "$release/dsh-prompt-file-injector-${ACTION_REF#v}.tgz"; then
          echo "This version of the action has no tarball, so dsh-sidecar is built, which takes some minutes."
          cargo install --locked --path "$GITHUB_ACTION_PATH/sidecar" --root "$folder"
          echo "$folder/bin" >> "$GITHUB_PATH"
          exit
        fi

        case $RUNNER_OS in Windows) system=win32 ;; macOS) system=darwin ;; *) system=linux ;; esac
        case $RUNNER_ARCH in ARM64) processor=arm64 ;; *) processor=x64 ;; esac
        (cd "$folder" && tar -xzf package.tgz "package/bin/$system-$processor")
        echo "$folder/package/bin/$system-$processor" >> "$GITHUB_PATH"

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        ALL: ${{ inputs.all }}
        STRICT: ${{ inputs.strict }}
        VERIFY: ${{ inputs.verify }}
        ALLOW: ${{ inputs.allow }}
        MAX_TOKENS: ${{ inputs.max-tokens }}
        BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        if [[ -n $SINCE$GITHUB_BASE_REF$BEFORE && $(git rev-parse --is-shallow-repository) == true ]]; then
          git fetch --quiet --no-tags --unshallow origin '+refs/heads/*:refs/remotes/origin/*'
        fi
        if [[ -z $SINCE && -n $GITHUB_BASE_REF ]]; then
          SINCE=origin/$GITHUB_BASE_REF
        elif [[ -z $SINCE && -n $BEFORE ]]; then
          if git cat-file -e "$BEFORE^{commit}" 2> /dev/null; then
            SINCE=$BEFORE
          elif [[ $GITHUB_REF_NAME != "$DEFAULT_BRANCH" ]]; then
            # The branch is new, or was rewritten.
            SINCE=origin/$DEFAULT_BRANCH
          else
            ALL=true
          fi
        fi

        flags=(--format github)
        switch() {
          case $2 in
            true) flags+=("--$1") ;;
            false | '') ;;
            *) echo "::error::The input $1 must be true or false." && exit 2 ;;
          esac
        }
        switch all "$ALL"
        switch strict "$STRICT"
        switch verify "$VERIFY"
        if [[ -n $SINCE ]]; then flags+=("--since=$SINCE"); fi
        if [[ -n $MAX_TOKENS ]]; then flags+=("--max-tokens=$MAX_TOKENS"); fi
        while read -r name; do
          if [[ -n $name ]]; then flags+=("--allow=$name"); fi
        done <<< "${ALLOW//,/$'\n'}"
        dsh-sidecar check "${flags[@]}"
