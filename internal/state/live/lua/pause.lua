-- Notes that a step's holder only waits, and does no work.
-- ARGV: id, step, token.
if redis.call('HGET', steps, 'claim:' .. ARGV[2]) == ARGV[3] then redis.call('HSET', steps, 'paused:' .. ARGV[2], ARGV[3]) end
return { 'answer', 'noted' }
