# The settings that `npm start` uses. Yours go in ~/.dsh/profiles/NAME/cordis.patch.yml, or on the plugin's page.
- id: prompt-file-injector
  config:
    entries:
      # Fixed in the system prompt when a session starts.
      - path: docs/style.md
        mode: system
      # The current text, on every turn.
      - path: docs/status.md
        mode: everyRound
      # Loaded by dsh itself, as it loads AGENTS.md.
      - path: TEAM.md
        mode: agents
      # Sent once, when a prompt mentions a release.
      - path: docs/release.md
        mode: whenNeeded
        when:
          keywords: [release]
      # Cursor's rules as they are: each one's header says when it applies.
      - path: .cursor/rules
        mode: whenNeeded
