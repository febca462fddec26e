-- Says whether a live handler is at work on a step, whatever the job's state.
-- ARGV: id, step.
-- Answer: working or idle.
local holder, paused = unpack(redis.call('HMGET', steps, 'claim:' .. ARGV[2], 'paused:' .. ARGV[2]))
return { 'answer', holder and holder ~= paused and live(holder) and 'working' or 'idle' }
