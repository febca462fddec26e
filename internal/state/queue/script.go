package queue

import (
	"embed"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/tasks"
)

const (
	// movesPerScript bounds the time for which one script keeps Redis to itself.
	movesPerScript = 200
	// paceBurst is how much of a queue's pace may be spent ahead. A job of another scope waits that much longer.
	paceBurst = 250 * time.Millisecond

	// countMemory is how long asynq keeps a day's count of tasks.
	countMemory = 90 * 24 * time.Hour

	// siteRecovery is how long a site must refuse nothing to regain each place that it lost.
	siteRecovery = 5 * time.Second
	// sitePatience is the longest that steps wait in line for a site which refuses them all.
	sitePatience = time.Minute
	// siteMemory is the longest Retry-After that holds a site's readers back.
	siteMemory = 10 * time.Minute
)

// The keys of admission, but for those of a site, which lua/site.lua names.
const (
	// dueKey scores the tasks that are put off, and the sites that have a line, by when to look at them again.
	dueKey = "refleet:due"
	// turnsPrefix and a queue is the ring of its scopes' lanes.
	turnsPrefix = "refleet:turns:"
	// bellPrefix and a queue is a list that is not empty while those lanes have tasks, for idle workers to block on.
	bellPrefix = "refleet:bell:"
	// pacePrefix and a queue is a hash of how far its pace is spent, and until when and why it is held.
	pacePrefix = "refleet:pace:"
)

// ForgottenPrefix and a job's id is a key that stands for a while where a forgotten job was.
const ForgottenPrefix = "refleet:forgotten:"

func key(queue tasks.Queue, name string) string { return "asynq:{" + string(queue) + "}:" + name }

//go:embed lua
var lua embed.FS

// script joins the constants and the named files of lua/.
func script(names ...string) *redis.Script {
	source := fmt.Sprintf("local DUE, TURNS, BELL, PACE = %q, %q, %q, %q\n", dueKey, turnsPrefix, bellPrefix, pacePrefix) +
		fmt.Sprintf("local MOVES, PACE_BURST, SITE_RECOVERY, SITE_PATIENCE, SITE_MEMORY = %d, %d, %d, %d, %d\n",
			movesPerScript, paceBurst.Microseconds(), siteRecovery.Microseconds(), sitePatience.Microseconds(), siteMemory.Microseconds()) +
		fmt.Sprintf("local COUNT_MEMORY, FORGOTTEN = %.0f, %q\n", countMemory.Seconds(), ForgottenPrefix)
	for _, name := range names {
		text, err := lua.ReadFile("lua/" + name + ".lua")
		if err != nil {
			panic(err)
		}
		source += string(text)
	}
	return redis.NewScript(source)
}
