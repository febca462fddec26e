package doctor

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"example.com/refleet/internal/state"
	"example.com/refleet/internal/state/queue"
	"example.com/refleet/tasks/evidence"
)

const (
	// The queue's scripts need ZRANGE BYSCORE.
	minMajor, minMinor = 6, 2
	// fullPercent of maxmemory is nearly full. A full Redis refuses to hand out tasks too, so it cannot drain itself.
	fullPercent = 90
	fullRemedy  = "Raise maxmemory, and add workers or submit less until the backlog has gone."
)

// fleet checks Redis and what is in it. None of that needs the store, so it goes on when the store's settings are bad.
func (e examination) fleet(ctx context.Context) []Finding {
	blind := found("workers", Skipped, "workers, queues and jobs are kept in Redis")
	s, err := state.Open(state.Config{Mode: state.Folder, RedisURL: e.Client.RedisURL, Dir: os.DevNull})
	if err != nil {
		return []Finding{found("redis.reachable", Skipped, "REDIS_URL is not valid"), blind}
	}
	defer s.Close()
	if err := s.PingRedis(ctx); redis.IsAuthError(err) {
		return []Finding{found("redis.credentials", Problem, "%s", evidence.Detail(err)).mend(
			"Put the right user and password in REDIS_URL, percent-encoded: redis://user:password@host:6379. " +
				"With master_name those are the Sentinels', and Redis's own go in username= and password=."), blind}
	} else if err != nil {
		return []Finding{found("redis.reachable", Problem, "%s", evidence.Detail(err)).mend(
			"Start Redis, or correct the host, the port and any master_name in REDIS_URL. A server that speaks TLS needs rediss://."), blind}
	}
	findings := []Finding{found("redis.reachable", OK, "Redis at %s answers", queue.Server(s.Redis))}
	text, err := s.Redis.Info(ctx).Result()
	info := parseInfo(text)
	switch {
	case err != nil:
		findings = append(findings, found("redis.info", Warning, "Redis does not describe itself: %s", evidence.Detail(err)).mend(
			"Allow INFO, or see for yourself that it is version 6.2 or later, is no cluster, and has noeviction and appendonly."))
	case info["redis_mode"] == "sentinel":
		return append(findings, found("redis.topology", Problem, "this is a Sentinel, and REDIS_URL does not say which primary to ask it for").mend(
			"Add ?master_name= and the name that the Sentinel monitors to REDIS_URL."), blind)
	case info["cluster_enabled"] == "1":
		return append(findings, found("redis.topology", Problem, "this is a Redis Cluster, where a job's keys cannot change together").mend(
			"Point REDIS_URL at a Redis with cluster mode off."), blind)
	default:
		findings = append(findings, info.version(), info.topology(), info.eviction(), info.persistence(ctx, s.Redis), info.memory())
	}
	return slices.Concat(probe(ctx, s, findings), e.workers(ctx, s), []Finding{doubtfulInFleet(ctx, s)})
}

// probe adds what Redis refuses to do. It needs no INFO, and does not repeat what that has shown.
func probe(ctx context.Context, s *state.State, findings []Finding) []Finding {
	has := func(check string) bool {
		return slices.ContainsFunc(findings, func(f Finding) bool { return f.Check == check && f.Status == Problem })
	}
	writing, publishing := s.Live.Probe(ctx)
	switch {
	case writing == nil || has("redis.memory") || has("redis.topology"):
	case redis.IsOOMError(writing):
		findings = append(findings, found("redis.memory", Problem, "Redis is full, so no task can be added or taken").mend(fullRemedy))
	default:
		findings = append(findings, found("redis.writes", Problem, "Redis refuses a write: %s", evidence.Detail(writing)).mend(
			"Point REDIS_URL at the primary, and give its user the keys ~refleet:* and ~asynq:*."))
	}
	if publishing != nil {
		return append(findings, found("redis.publish", Problem, "Redis's user may not publish, so jobs hang: %s", evidence.Detail(publishing)).mend(
			`Give it the channels: ACL SETUSER <user> "&refleet:*" "&asynq:*" +@pubsub.`))
	}
	return append(findings, found("redis.publish", OK, "Redis's user may publish"))
}

// redisInfo is the reply to INFO, which managed servers give even where they refuse CONFIG.
type redisInfo map[string]string

func parseInfo(text string) redisInfo {
	info := redisInfo{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		info[name] = value
	}
	return info
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

func unsaid(check, what, remedy string) Finding {
	return found(check, Warning, "Redis does not say %s", what).mend("See in your provider's console that " + remedy + ".")
}

func (i redisInfo) version() Finding {
	const check = "redis.version"
	version := i["redis_version"]
	parts := strings.Split(version+".", ".")
	switch {
	case version == "":
		return unsaid(check, "its version", "it is 6.2 or later")
	case cmp.Or(cmp.Compare(number(parts[0]), minMajor), cmp.Compare(number(parts[1]), minMinor)) < 0:
		return found(check, Problem, "Redis %s lacks commands that the queues use", version).mend("Upgrade to Redis 6.2 or later.")
	}
	return found(check, OK, "Redis %s is recent enough", version)
}

func (i redisInfo) topology() Finding {
	const check = "redis.topology"
	if i["role"] == "slave" {
		return found(check, Problem, "this is a replica, which takes no writes").mend("Point REDIS_URL at the primary.")
	}
	return found(check, OK, "Redis is a primary, and no cluster")
}

func (i redisInfo) eviction() Finding {
	const check = "redis.eviction"
	switch policy := i["maxmemory_policy"]; policy {
	case "":
		return unsaid(check, "whether it evicts", "maxmemory-policy is noeviction")
	case "noeviction":
		return found(check, OK, "Redis evicts nothing")
	default:
		return found(check, Problem, "with maxmemory-policy %s, Redis drops tasks and checkpoints when it is short of memory", policy).mend(
			`Set "maxmemory-policy noeviction" in redis.conf, or in your provider's console.`)
	}
}

func (i redisInfo) persistence(ctx context.Context, client *redis.Client) Finding {
	const check, remedy = "redis.persistence", `Set "appendonly yes": on a running Redis with CONFIG SET first, and then in redis.conf.`
	switch {
	case i["aof_last_write_status"] == "err" || i["rdb_last_bgsave_status"] == "err":
		return found(check, Problem, "Redis's last write to disk failed").mend("Free space on Redis's disk, or mend its permissions; its log has the cause.")
	case i["aof_enabled"] == "1":
		return found(check, OK, "Redis keeps an append-only file")
	}
	switch config, err := client.ConfigGet(ctx, "save").Result(); {
	case err != nil || len(config) == 0:
		return unsaid(check, "how it persists: it has no append-only file, and refuses CONFIG", "persistence or replication is on")
	case config["save"] != "":
		return found(check, Warning, "Redis only takes snapshots, so a crash loses the work done since the last one").mend(remedy)
	}
	return found(check, Problem, "Redis saves nothing, so a restart loses all work in progress").mend(remedy)
}

func (i redisInfo) memory() Finding {
	const check = "redis.memory"
	used, limit := number(i["used_memory"]), number(i["maxmemory"])
	switch {
	case limit == 0:
		return found(check, OK, "Redis uses %d MB, and names no limit", used>>20)
	case used*100 >= limit*fullPercent:
		return found(check, Problem, "Redis uses %d%% of its %d MB; once it is full, no task can be added or taken", used*100/limit, limit>>20).mend(fullRemedy)
	}
	return found(check, OK, "Redis uses %d%% of its %d MB", used*100/limit, limit>>20)
}
