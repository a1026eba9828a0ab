package probe

import "embed"

// Source holds the files that package inject copies into the standard library. The
// linker leaves it out of programs that do not use it.
//
//go:embed memory.go message.go os_unix.go os_windows.go pipes.go stopwatch.go usage_linux.go usage_other.go watch.go
var Source embed.FS
