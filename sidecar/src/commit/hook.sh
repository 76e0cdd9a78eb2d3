# git runs this in place of the user's hook. hooks.rs puts the variables and `use_environment` above it.

# A git command inside the user's hook must find the user's hooks again.
GIT_CONFIG_PARAMETERS=${GIT_CONFIG_PARAMETERS% \'core.hooksPath*}

# Outlive a hook that a closed terminal kills, to release the index after it.
trap : HUP INT TERM

prepend_to_path() {
  # `pwd` spells a Windows folder without its colon.
  folder=$(cd "$1" 2>/dev/null && pwd) || return 0
  case $folder in *:*) ;; *) PATH=$folder:$PATH ;; esac
}

run_users_hook() (
  [ $can_run "$users_hook" ] || exit 0
  use_environment
  prepend_to_path "$git_wrapper_folder"
  exec "$users_hook" "$@"
)

# This works even when the sidecar that started the commit has been killed.
report() {
  "$sidecar" commit-hook "$plan_folder" "$1"
}

case $hook_name in
pre-commit | prepare-commit-msg | commit-msg)
  run_users_hook "$@"
  status=$?
  if [ $status -eq 0 ] && [ $can_run "$users_hook" ]; then
    report staged || status=1
  fi
  # On top of any other commit, the planned tree would undo that commit.
  if [ "$hook_name" = prepare-commit-msg ] && [ "$("$git" rev-parse -q --verify HEAD)" != "$parent" ]; then
    echo 'Something else has moved HEAD.' >&2
    status=1
  fi
  [ $status -eq 0 ] || report aborted
  exit $status
  ;;
post-commit)
  if [ $can_run "$users_hook" ]; then
    report committed
    run_users_hook "$@"
  fi
  report finished
  ;;
*)
  run_users_hook "$@"
  ;;
esac
