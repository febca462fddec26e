-- Says whether a handler may be at work on a step, whatever the job's state. A lease that has run out counts until the
-- sweeper has judged it, since after an outage of Redis every lease has.
-- ARGV: id, step.
-- Answer: working or idle.
local holder, paused = unpack(redis.call('HMGET', steps, 'claim:' .. ARGV[2], 'paused:' .. ARGV[2]))
return { 'answer', holder and holder ~= paused and redis.call('ZSCORE', LEASES, holder) and 'working' or 'idle' }
