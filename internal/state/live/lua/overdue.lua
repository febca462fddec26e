-- Returns an active job in which nothing has happened lately.
-- ARGV: id, the time since which nothing must have happened.
-- Answer: overdue or skip.
local updated = math.max(tonumber(redis.call('HGET', job, 'updated') or 0), tonumber(redis.call('HGET', steps, 'updated') or 0))
if not active or updated > tonumber(ARGV[2]) then return { 'answer', 'skip' } end
return snapshot('overdue')
