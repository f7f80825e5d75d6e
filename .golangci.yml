version: "2"

linters:
  default: standard
  # gomoddirectives forbids replace, with which go install could not fetch the plugin.
  enable: [bodyclose, depguard, errorlint, forbidigo, gomoddirectives, misspell, revive, unconvert, unparam]
  settings:
    depguard:
      rules:
        pure:
          files: ["**/internal/cluster/**", "**/internal/plan/**", "!$test"]
          deny:
            - {pkg: net, desc: decisions touch no network}
            - {pkg: os, desc: decisions touch no file or process}
            - {pkg: io/fs, desc: decisions touch no file}
            - {pkg: k8s.io, desc: decisions are made on plain values}
            - {pkg: sigs.k8s.io, desc: decisions are made on plain values}
            - {pkg: go.etcd.io, desc: decisions are made on plain values}
            - {pkg: github.com/quorate-io/quorate/api, desc: decisions are made on plain values}
        agent:
          files: ["**/internal/agent/**", "**/cmd/quorate-agent/**"]
          deny:
            - {pkg: k8s.io, desc: the agent stays small and needs no API server}
            - {pkg: sigs.k8s.io, desc: the agent stays small and needs no API server}
            - {pkg: github.com/quorate-io/quorate/api, desc: the agent stays small and needs no API server}
        coreos:
          files: [$all, "!$test", "!**/cmd/{quorate,quorate-backup}/*.go", "!**/internal/coreos/**", "!**/test/{api,bench,demo,e2e}/**"]
          deny:
            - {pkg: github.com/quorate-io/quorate/internal/coreos, desc: the old API is known only at the edge}
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: the observation brings the time
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], path-except: internal/(cluster|plan)/}
      - {linters: [forbidigo], path: _test\.go$}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/quorate-io/quorate]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
