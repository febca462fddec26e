-- One worker's visit to the outbox: keeps the webhook on, reports on ends, takes those that are due, and stands for keeper.
-- ARGV: worker id, lifetime, how long the webhook stays on, how many to take, then ends, each with the time until it is due again or -1.
-- Returns the time, whether this worker is the keeper, whether Redis is steady, how many ends wait, when the oldest
-- happened, when the next is due, and the ends taken, each followed by its job's trace.
local worker, lifetime = ARGV[1], tonumber(ARGV[2])
local keeper, term = unpack(redis.call('HMGET', WEBHOOK, 'keeper', 'term'))
local keeps = not keeper or keeper == worker or now > tonumber(term)
if keeps then redis.call('HSET', WEBHOOK, 'keeper', worker, 'term', now + lifetime) end
redis.call('PEXPIRE', WEBHOOK, ARGV[3])
for i = 5, #ARGV, 2 do
  if ARGV[i + 1] == '-1' then
    redis.call('ZREM', OUTBOX, ARGV[i])
    redis.call('ZREM', OUTBOX_ENDS, ARGV[i])
  else
    redis.call('ZADD', OUTBOX, 'XX', now + ARGV[i + 1], ARGV[i])
  end
end
local taken = ARGV[4] == '0' and {} or redis.call('ZRANGEBYSCORE', OUTBOX, '-inf', now, 'LIMIT', 0, ARGV[4])
for _, event in ipairs(taken) do redis.call('ZADD', OUTBOX, now + lifetime, event) end
local function first(key) return tonumber(redis.call('ZRANGE', key, 0, 0, 'WITHSCORES')[2] or now) end
local reply = { now, keeps and 1 or 0, steady(lifetime) and 1 or 0, redis.call('ZCARD', OUTBOX), first(OUTBOX_ENDS), first(OUTBOX) }
for i, number in ipairs(reply) do reply[i] = string.format('%d', number) end
for _, event in ipairs(taken) do
  reply[#reply + 1] = event
  reply[#reply + 1] = redis.call('HGET', JOB .. string.match(event, '^%S*'), 'trace') or ''
end
return reply
