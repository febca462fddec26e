-- Records a page's or an image's result. The first one wins, and one for a stopped job is kept for its resuming.
-- ARGV: id, step, whether a page has candidates, result, the site of its first candidate, and for a page the kind and
-- the value of its effort.
-- Answer: first, again, or skip when the job is gone or collected.
local step = ARGV[2]
if not state or state == 'collected' then return { 'answer', 'skip' } end
if redis.call('HSETNX', steps, 'done:' .. step, ARGV[3]) == 0 then return snapshot('again') end
redis.call('HSET', results, step, ARGV[4])
redis.call('HSET', steps, 'updated', now)
if ARGV[5] ~= '' then redis.call('HSET', steps, 'site:' .. string.gsub(step, '^%a+', 'image'), ARGV[5]) end
redis.call('HDEL', steps, 'claim:' .. step, 'due:' .. step, 'delay:' .. step, 'site:' .. step)
if ARGV[6] then redis.call('HSET', steps, ARGV[6] .. ':' .. step, ARGV[7]) end
announce('')
return snapshot('first')
