-- Frees a step for a new attempt at a later time. Whoever queues that attempt finds the time and the reason here.
-- ARGV: id, step, token, the delay, its record, the site at which the step will need a place if that has changed.
-- Answer: noted or skip.
local step = ARGV[2]
if not active then return { 'answer', 'skip' } end
if redis.call('HGET', steps, 'claim:' .. step) == ARGV[3] then
  redis.call('HDEL', steps, 'claim:' .. step)
  redis.call('HINCRBY', steps, 'attempt:' .. step, 1)
  redis.call('HSET', steps, 'due:' .. step, now + ARGV[4], 'delay:' .. step, ARGV[5])
  if ARGV[6] ~= '' then redis.call('HSET', steps, 'site:' .. step, ARGV[6]) end
  announce_progress()
end
return snapshot('noted')
