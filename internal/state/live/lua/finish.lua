-- Records a page's or an image's result. The first one wins, and one for a stopped job is kept for its resuming.
-- ARGV: id, step, whether a page has candidates, result.
-- Answer: first, again, or skip when the job is gone or collected.
local step = ARGV[2]
if not state or state == 'collected' then return { 'answer', 'skip' } end
if redis.call('HSETNX', steps, 'done:' .. step, ARGV[3]) == 0 then return snapshot('again') end
redis.call('HSET', results, step, ARGV[4])
redis.call('HSET', steps, 'updated', now)
redis.call('HDEL', steps, 'claim:' .. step)
announce('')
return snapshot('first')
