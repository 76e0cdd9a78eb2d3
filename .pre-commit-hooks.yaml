# For https://pre-commit.com. See docs/check.md.
- id: dsh-check
  name: dsh-sidecar check
  description: Holds a commit to the project's rules. Needs dsh-sidecar on PATH.
  entry: dsh-sidecar check --staged
  # A file's name may start with a hyphen.
  args: [--]
  language: system
  # A commit that only deletes files can break a rule too.
  always_run: true
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
