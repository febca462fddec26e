-- Stands before the scripts that end a job, after job.lua.
-- Puts the job's end in the outbox, if the fleet has a webhook. The process that ends a job need not know of it.
local function post(ended, at)
  if redis.call('EXISTS', WEBHOOK) == 0 then return end
  local event = string.format('%s %s %d', id, ended, at)
  for key, score in pairs({ [OUTBOX] = now, [OUTBOX_ENDS] = at }) do
    redis.call('ZADD', key, 'NX', score, event)
    redis.call('PEXPIRE', key, RETENTION)
  end
  if state then redis.call('HSET', job, 'posted', ended) end
end
