-- Removes a job whose time in Redis is over. The store still has all that matters.
-- ARGV: id.
local due = redis.call('ZSCORE', EXPIRING, id)
if not due or tonumber(due) > now then return { 'answer', 'skip' } end
remove()
return { 'answer', 'expired' }
