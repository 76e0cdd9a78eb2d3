# The `git` that the user's hooks find on PATH. hooks.rs puts the variables above it.
# Hooks inherit GIT_INDEX_FILE, which names our copy of the index. A command for another repository must not use it.

is_for_this_repository() (
  while [ $# -gt 1 ]; do
    case $1 in
    -C) cd "${2:-.}" 2>/dev/null || exit 1; shift ;;
    -c) shift ;;
    --git-dir) export GIT_DIR="$2"; shift ;;
    --git-dir=*) export GIT_DIR="${1#*=}" ;;
    -*) ;;
    clone) exit 1 ;;
    *) break ;;
    esac
    shift
  done
  [ "$("$git" rev-parse --absolute-git-dir 2>/dev/null)" -ef "$git_dir" ]
)

if [ "$GIT_INDEX_FILE" = "$index_copy" ]; then
  if is_for_this_repository "$@"; then
    # A hook's own commit, such as an amendment, must not take in excluded files either.
    case " $* " in *' commit '*) "$sidecar" commit-hook "$plan_folder" staged </dev/null || exit 1 ;; esac
  else
    unset GIT_INDEX_FILE
  fi
fi
exec "$git" "$@"
