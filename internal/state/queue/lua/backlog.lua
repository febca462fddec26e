-- Measures a queue, at a cost that follows the number of its lanes and not of its tasks. ARGV: the queue.
-- Answer: all tasks that wait, those of them that wait for a site or a time, the longest that the next task of any
-- lane has waited in milliseconds, and whether the queue is paused.
local queue, deferred, age = ARGV[1], 0, 0
local function note_age(id)
  local since = id and redis.call('HGET', key(queue, 't:' .. id), 'pending_since')
  if since then age = math.max(age, math.floor((now - string.sub(since, 1, -4)) / 1000)) end
end
local depth = redis.call('LLEN', key(queue, 'pending'))
note_age(redis.call('LINDEX', key(queue, 'pending'), -1))
for _, group in ipairs(redis.call('SMEMBERS', key(queue, 'groups'))) do
  local lane = key(queue, 'g:' .. group)
  local size = redis.call('ZCARD', lane)
  depth = depth + size
  if group == 'later' or string.find(group, '^site:') then deferred = deferred + size end
  if group ~= 'later' then note_age(redis.call('ZRANGE', lane, 0, 0)[1]) end
end
return { depth, deferred, age, redis.call('EXISTS', key(queue, 'paused')) }
