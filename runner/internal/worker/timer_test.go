package worker

import (
	"errors"
	"testing"
	"time"
)

func TestTheColdFirstCallIsNeverTimed(t *testing.T) {
	var calls int
	timer := Timer{Run: func(n int) (time.Duration, bool) {
		calls++
		time.Sleep(time.Duration(n) * time.Millisecond)
		if calls == 1 {
			return time.Hour, false
		}
		return time.Duration(n), false
	}}
	warm, err := timer.Turn(Turn{WarmUp: 1}, 0)
	if err != nil {
		t.Fatal(err)
	}
	// Even a turn with no length at all has an operation.
	timing, err := timer.Turn(Turn{}, 0)
	if err != nil || timing.Ops != 1 || timing.NS > 1 || warm.NS > 1 {
		t.Errorf("got %+v after %+v, %v", timing, warm, err)
	}
}

func TestALoopThatIgnoresItsCountIsRefused(t *testing.T) {
	timer := Timer{Run: func(int) (time.Duration, bool) { return 1, false }}
	if _, err := timer.Turn(Turn{Length: time.Minute}, 0); !errors.Is(err, errConstantTime) {
		t.Errorf("got %v", err)
	}
}

var kept []byte

func TestUntimedAllocationsDoNotCount(t *testing.T) {
	const timed, untimed = 4096, 8192
	timer := Timer{UntimedBytes: untimed, UntimedAllocs: 1, Run: func(int) (time.Duration, bool) {
		kept = make([]byte, untimed)
		kept = make([]byte, timed)
		return 1, true
	}}
	timing, err := timer.Turn(Turn{}, 0)
	if err != nil || timing.AllocBytes < timed || timing.AllocBytes >= untimed || !timing.ReadsClock || len(kept) != timed {
		t.Errorf("got %+v, %v", timing, err)
	}
}
