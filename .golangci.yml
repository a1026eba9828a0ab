version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    misspell:
      ignore-rules: [cancelled]
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      rules:
        kernels-stand-alone:
          list-mode: lax
          files: ["**/kernels/**"]
          allow: [github.com/abbench/abbench/kernels]
          deny:
            - pkg: github.com/abbench/abbench
              desc: an arrow-go user takes the kernels without the lab
        arrow-is-for-subjects:
          files: [$all, "!**/kernels/**", "!**/variants/**"]
          deny:
            - pkg: github.com/apache/arrow-go
              desc: only kernels and variants know Arrow
        cmd-wires-the-built-ins:
          files: [$all, "!**/cmd/**", "!**/variants/**"]
          deny:
            - pkg: github.com/abbench/abbench/variants
              desc: only cmd joins the built-in experiments to the engine
        worker-is-injected:
          list-mode: strict
          files: ["**/runner/worker/*.go", "!$test"]
          allow: [$gostd]
        user-binaries-stay-light:
          list-mode: strict
          files: ["**/runner/ab/*.go", "**/runner/spec/*.go", "**/shapes/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/google/go-cmp
            - github.com/abbench/abbench/shapes$
            - github.com/abbench/abbench/runner/worker$
            - github.com/abbench/abbench/runner/spec$
        numbers-in-numbers-out:
          list-mode: strict
          files: ["**/results/stats/*.go", "**/results/crossover/*.go"]
          allow: [$gostd, gonum.org/v1/gonum, pgregory.net/rapid]
        reports-read-only-a-record:
          files: ["**/results/**", "**/plots/**"]
          deny:
            - pkg: github.com/abbench/abbench/runner
              desc: reports and plots are made from a record alone
formatters:
  enable: [gofmt]
