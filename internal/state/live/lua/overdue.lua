-- Returns an active job in which nothing has happened lately.
-- ARGV: id, the time since which nothing must have happened.
-- Answer: overdue, browserless for one whose drafts nobody will draw, or skip.
local updated = math.max(tonumber(redis.call('HGET', job, 'updated') or 0), tonumber(redis.call('HGET', steps, 'updated') or 0))
if not active or updated > tonumber(ARGV[2]) then return { 'answer', 'skip' } end
local reply = snapshot('overdue')
for i = 1, #reply, 2 do
  if string.find(reply[i], '^draft:') then return browser_at_hand() and reply or snapshot('browserless') end
end
return reply
