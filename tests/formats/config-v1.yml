- id: prompt-file-injector
  config:
    entries:
      - path: a.md
        mode: system
      - path: b.md
        mode: everyRound
        workspaceId: w1
        enabled: true
        audience: main
        imports: true
      - path: TEAM.md
        mode: agents
      - path: c.md
        mode: whenNeeded
        resendAfterTurns: 20
        when:
          files: ["**/*.md"]
          keywords: [migration]
          models: ["deepseek-*"]
          presets: [standard]
          under: [/]
      - path: ""
    reminder: step
    everyRoundInMinimal: true
    maxFileBytes: 1024
    maxTotalBytes: 4096
    allowedRoots: [~/rules]
    projectRules: true
    holdWrites: false
