-- Removes a job whose time in Redis is over. The store still has all that matters.
-- ARGV: id.
local due = redis.call('ZSCORE', expiring, id)
if not due or tonumber(due) > now then return { 'verdict', 'skip' } end
if state then
  for _, index in ipairs({ 'all', 'degraded', 'state:' .. state, 'scope:' .. redis.call('HGET', job, 'scope') }) do
    redis.call('ZREM', 'refleet:index:' .. index, entry)
  end
end
redis.call('DEL', job, steps, results, checkpoint)
redis.call('ZREM', expiring, id)
return { 'verdict', 'expired' }
