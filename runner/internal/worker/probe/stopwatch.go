package probe

import "time"

const (
	// leastThreadShare is the share of the time that threads unknown to the Go
	// scheduler, as in C code, must use for the code to count as concurrent.
	leastThreadShare = 0.2
	// mostWallFactor bounds a run, with its untimed work, by a multiple of its
	// length. Code that stops the timer around each operation can take minutes.
	mostWallFactor = 5
)

// A Stopwatch follows a benchmark's timer through one call of its function.
//
// Package testing keeps reading its own clock. Where workers share a CPU, the
// stopwatch takes the others' slices out of those readings. Start and Stop run
// inside the count of allocations, so they must not allocate.
type Stopwatch struct {
	Order

	// These are readings from the last Start or Stop.
	toggled, toggledCPU time.Duration
	stretch             Stretch

	tally
	readOffClock bool
}

// A tally sums up what happened since the benchmark's timer was last reset.
type tally struct {
	timed, wall              time.Duration
	others                   Others
	otherThreads             time.Duration
	paused, longestPause     time.Duration
	choseToWait, readOnClock bool
}

// Reset forgets the time so far, as b.ResetTimer does.
func (s *Stopwatch) Reset() {
	s.readOffClock = TakeClockRead() || s.readOffClock || s.readOnClock
	s.tally = tally{}
	StopWatch()
	s.toggled = Now()
	TakeClockRead()
}

// IsZero reports that nothing has been timed since the last reset.
func (s *Stopwatch) IsZero() bool { return s.wall == 0 }

// Start comes just before package testing reads its clock to start the timer. The
// caller must call TakeClockRead after that reading, which is not the benchmark's.
func (s *Stopwatch) Start() {
	s.readOffClock = TakeClockRead() || s.readOffClock
	now := Now()
	s.paused += now - s.toggled
	s.longestPause = max(s.longestPause, now-s.toggled)
	s.toggled = now
	if s.Watch {
		StartWatch()
	}
	if s.Sharers > 0 {
		s.stretch = CurrentStretch()
		s.toggledCPU = ProcessTime()
	}
}

// Elapsed turns package testing's time since Start into the benchmark's own.
// clockRead is what TakeClockRead said before that reading.
func (s *Stopwatch) Elapsed(clockRead bool, wall time.Duration) time.Duration {
	TakeClockRead()
	s.readOnClock = s.readOnClock || clockRead
	if s.Sharers == 0 {
		return wall
	}
	// The readings of processor time enclose the others, so a short stretch that
	// was not interrupted keeps exactly the time that `go test` gives it.
	return min(wall, ProcessTime()-s.toggledCPU)
}

// Stop is Elapsed for a timer that stops.
func (s *Stopwatch) Stop(clockRead bool, wall time.Duration) time.Duration {
	elapsed := s.Elapsed(clockRead, wall)
	s.timed += elapsed
	s.wall += wall
	s.others = s.others.Plus(StopWatch())
	// A sharer has one processor, so even the runtime's own work is on this thread.
	if s.Sharers > 0 {
		unbroken, sameThread, used := s.stretch.Until(CurrentStretch())
		s.choseToWait = s.choseToWait || !unbroken
		if sameThread && !unbroken {
			s.otherThreads += ProcessTime() - s.toggledCPU - used
		}
	}
	s.toggled = Now()
	TakeClockRead()
	return elapsed
}

// Goal returns the time on the clock at which the run should end. That is Length,
// unless the untimed work would take too long. timed and wall are the readings of
// a timer that is running.
func (s *Stopwatch) Goal(timed, wall time.Duration) time.Duration {
	// The longest pause may be set-up, which does not grow with the count.
	taken := float64(s.wall+wall+s.paused-s.longestPause) / float64(max(s.Sharers, 1))
	allowed := mostWallFactor * float64(s.timed+timed)
	if taken <= allowed {
		return s.Length
	}
	return max(1, time.Duration(float64(s.Length)*allowed/taken))
}

// Habits says what the timed code did. A metric may come from readings of the
// clock around the timed part, so those count if the benchmark has metrics.
func (s *Stopwatch) Habits(hasMetrics bool) Habits {
	readOffClock := TakeClockRead() || s.readOffClock
	return s.others.Habits(s.wall).Or(Habits{
		Concurrent: TakeProcsRead() || float64(s.otherThreads)*float64(s.Sharers) > leastThreadShare*float64(s.wall),
		ReadsClock: s.readOnClock || readOffClock && hasMetrics,
		Waits:      s.choseToWait,
	})
}
