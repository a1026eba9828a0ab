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
    # The package table of docs/architecture.md. A strict rule lists all that its
    # packages may import. A name that ends in $ excludes the packages below it.
    depguard:
      rules:
        cobra-only-in-cmd:
          list-mode: lax
          files: [$all, "!**/cmd/**"]
          deny:
            - pkg: github.com/spf13
              desc: every job can be called without a command line
            - pkg: github.com/abbench/abbench/internal/flagvalue
              desc: only the command parses flags
            - pkg: github.com/abbench/abbench/internal/progress
              desc: only the command prints
        cmd-wires-the-built-ins:
          list-mode: lax
          files: [$all, "!**/cmd/**", "!**/variants/**"]
          deny:
            - pkg: github.com/abbench/abbench/variants
              desc: only the command joins the built-in experiments to the engine
        kernels-stand-alone:
          list-mode: lax
          files: ["**/kernels/**"]
          allow:
            - github.com/abbench/abbench/kernels
          deny:
            - pkg: github.com/abbench/abbench
              desc: an arrow-go user takes the kernels without the lab
        arrow-is-for-subjects:
          list-mode: lax
          files: [$all, "!**/kernels/**", "!**/variants/**"]
          deny:
            - pkg: github.com/apache/arrow-go
              desc: only kernels and variants know Arrow
            - pkg: github.com/abbench/abbench/kernels
              desc: the lab measures the kernels only through variants
        built-ins-are-ordinary-experiments:
          list-mode: lax
          files: ["**/variants/**"]
          deny:
            - pkg: github.com/abbench/abbench/runner$
              desc: they use what any experiment can, which is package ab
        jobs-return-values:
          list-mode: lax
          files: ["**/runner/**"]
          deny:
            - pkg: github.com/abbench/abbench/results/report
              desc: a job returns a record, and its caller prints it
            - pkg: github.com/abbench/abbench/plots
              desc: a job returns a record, and its caller draws it
        planning-measures-nothing:
          list-mode: lax
          files: ["**/runner/internal/discover/*.go"]
          deny:
            - pkg: github.com/abbench/abbench/runner/internal/measure
              desc: a plan is made before anything is timed
            - pkg: github.com/abbench/abbench/results/analysis
              desc: a plan depends on no verdict
        building-knows-no-plan:
          list-mode: lax
          files: ["**/runner/internal/compile/*.go", "**/runner/internal/source/*.go", "**/runner/internal/tool/*.go"]
          deny:
            - pkg: github.com/abbench/abbench/runner/internal/discover
              desc: a side and a package are all that a build needs
            - pkg: github.com/abbench/abbench/runner/internal/measure
              desc: a build times nothing
            - pkg: github.com/abbench/abbench/results/analysis
              desc: a build judges nothing
        git-knows-no-go:
          list-mode: lax
          files: ["**/runner/internal/source/*.go"]
          deny:
            - pkg: github.com/abbench/abbench/runner/internal/compile
              desc: it only turns a revision into files
        measuring-knows-no-git:
          list-mode: lax
          files: ["**/runner/internal/measure/*.go"]
          deny:
            - pkg: github.com/abbench/abbench/runner/internal/source
              desc: a plan is all that measuring needs
            - pkg: github.com/abbench/abbench/runner/internal/calibrate
              desc: a calibration drives measuring, not the reverse
        processes-know-no-record:
          list-mode: lax
          files: ["**/runner/internal/process/*.go"]
          deny:
            - pkg: github.com/abbench/abbench/results
              desc: it starts and ends workers, whatever they are for
            - pkg: github.com/abbench/abbench/runner/internal/compile
              desc: it starts any program that it is given
        calibration-knows-no-process:
          list-mode: lax
          files: ["**/runner/internal/calibrate/*.go"]
          deny:
            - pkg: github.com/abbench/abbench/runner/internal/compile
              desc: it is handed a function that times, so it can be tested on known curves
            - pkg: github.com/abbench/abbench/runner/internal/discover
              desc: it is handed a function that times, so it can be tested on known curves
            - pkg: github.com/abbench/abbench/runner/internal/measure
              desc: it is handed a function that times, so it can be tested on known curves
            - pkg: github.com/abbench/abbench/runner/internal/process
              desc: it is handed a function that times, so it can be tested on known curves
        records-know-no-engine:
          list-mode: lax
          files: ["**/results/**", "**/plots/**", "**/internal/human/*.go"]
          deny:
            - pkg: github.com/abbench/abbench/runner
              desc: verdicts, reports and plots are made from a record alone
        record-analyses-nothing:
          list-mode: lax
          files: ["**/results/*.go", "!$test"]
          deny:
            - pkg: github.com/abbench/abbench/results/
              desc: the record is types, loading and saving, on which the packages below it build
            - pkg: gonum.org
              desc: statistics are in results/analysis
        reports-are-handed-figures:
          list-mode: lax
          files: ["**/results/report/*.go", "!$test"]
          deny:
            - pkg: github.com/abbench/abbench/plots
              desc: the caller makes the figures
            - pkg: gonum.org/v1/plot
              desc: only package plots draws
        plots-know-no-report:
          list-mode: lax
          files: ["**/plots/**"]
          deny:
            - pkg: github.com/abbench/abbench/results/report
              desc: a figure is the same in every report
        # Analysis is replicates in, conclusions out.
        analysis-is-numbers:
          list-mode: strict
          files: ["**/results/analysis/*.go", "!$test"]
          allow:
            - $gostd
            - gonum.org/v1/gonum
            - golang.org/x/perf/benchunit
            - github.com/abbench/abbench/internal/suggest$
            - github.com/abbench/abbench/results$
            - github.com/abbench/abbench/shapes$
        analysis-is-pure:
          list-mode: lax
          files: ["**/results/analysis/*.go", "!$test"]
          deny:
            - pkg: io
              desc: the same replicates must always give the same conclusions
            - pkg: net
              desc: the same replicates must always give the same conclusions
            - pkg: os
              desc: the same replicates must always give the same conclusions
            - pkg: syscall
              desc: the same replicates must always give the same conclusions
            - pkg: time
              desc: the same replicates must always give the same conclusions
        # These end up in users' test binaries, to which they may add only go-cmp.
        user-binaries-stay-light:
          list-mode: strict
          files: ["**/runner/ab/*.go", "**/runner/internal/spec/*.go", "**/runner/internal/worker/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/google/go-cmp
            - github.com/abbench/abbench/runner/internal/spec$
            - github.com/abbench/abbench/runner/internal/worker$
            - github.com/abbench/abbench/runner/internal/worker/probe$
            - github.com/abbench/abbench/shapes$
        # Everything imports shapes, and probe is copied into the standard library.
        only-the-standard-library:
          list-mode: strict
          files: ["**/shapes/*.go", "**/runner/internal/worker/probe/*.go", "!$test"]
          allow:
            - $gostd
formatters:
  enable: [gofmt]
