-- Removes a job whose time in Redis is over. The store still has all that matters.
-- ARGV: id.
local due = redis.call('ZSCORE', EXPIRING, id)
if not due or tonumber(due) > now then return { 'answer', 'skip' } end
if state then
  for _, index in ipairs({ ALL_JOBS, DEGRADED_JOBS, BY_STATE .. state, BY_SCOPE .. scope }) do
    redis.call('ZREM', index, entry)
  end
end
redis.call('DEL', job, steps, results, checkpoint)
redis.call('ZREM', EXPIRING, id)
return { 'answer', 'expired' }
