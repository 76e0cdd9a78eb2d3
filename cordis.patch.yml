# Defaults live in each row's schema: dsh would freeze any value written here at the user's first edit.
- insert:
    - id: prompt-file-injector
      name: dsh-prompt-file-injector/inject
    - id: prompt-file-injector-ui
      name: dsh-prompt-file-injector
    - id: session-env
      name: dsh-prompt-file-injector/envs
    - id: extension-manager
      name: dsh-prompt-file-injector/extensions
    - id: commit-agent
      name: dsh-prompt-file-injector/commit
