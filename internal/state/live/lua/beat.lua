-- One worker's heartbeat: renews its leases, forgets those it finished, and stands for sweeper.
-- ARGV: worker id, its description, its last beat's time, lifetime, whether it serves the render queue, the number of
-- running tokens, those, the finished.
-- Returns the time, whether this worker sweeps, whether Redis has lost writes, whether it is steady, and whether a
-- worker of the first release is alive.
local worker, previous, lifetime, running = ARGV[1], tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[6])
local last, sweeper, term = unpack(redis.call('HMGET', PULSE, 'last', 'sweeper', 'term'))
local lost = tonumber(redis.call('ZSCORE', WORKERS, worker) or 0) < previous
if lost or not last or now - last > lifetime / 2 then redis.call('HSET', PULSE, 'since', now) end
if lost or not last then redis.call('DEL', RELISTED) end
if lost then redis.call('HDEL', WEBHOOK, 'walk', 'done') end
redis.call('HSET', PULSE, 'last', now)
redis.call('ZADD', WORKERS, now, worker)
redis.call('HSET', WORKER_INFO, worker, ARGV[2])
if ARGV[5] == '1' then
  redis.call('ZREMRANGEBYSCORE', BROWSERS, '-inf', now)
  redis.call('ZADD', BROWSERS, now + lifetime, worker)
end
for i = 7, #ARGV do
  if i < 7 + running then redis.call('ZADD', LEASES, now + lifetime, ARGV[i]) else redis.call('ZREM', LEASES, ARGV[i]) end
end
local sweeps = not sweeper or sweeper == worker or now > tonumber(term) or not redis.call('ZSCORE', WORKERS, sweeper)
if sweeps then redis.call('HSET', PULSE, 'sweeper', worker, 'term', now + math.floor(lifetime * 3 / 8)) end
redis.call('ZADD', LANE_WORKERS, now, worker)
redis.call('ZREMRANGEBYSCORE', LANE_WORKERS, '-inf', '(' .. string.format('%d', now - lifetime))
local mixed = 0
for _, score in ipairs(redis.call('ZMSCORE', LANE_WORKERS, unpack(redis.call('ZRANGEBYSCORE', WORKERS, now - lifetime, '+inf')))) do
  if not score then mixed = 1 end
end
return { now, sweeps and 1 or 0, lost and 1 or 0, steady(lifetime) and 1 or 0, mixed }
