package runner

import "embed"

// WorkerSource holds package worker, for adding it to programs that do not
// import it. It is embedded here so that workers do not carry their own source.
//
//go:embed worker/*.go
var WorkerSource embed.FS
