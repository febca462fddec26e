-- Stands in for asynq's done, before leave.lua. A task that is no longer active is left as it is.
-- For each task, KEYS: asynq's active, lease, the task, and the counts of today and of all time.
for i = 1, #KEYS, 5 do
  local active, lease, task, today, total = unpack(KEYS, i, i + 4)
  local id = string.match(task, ':t:(.*)')
  if redis.call('LREM', active, 0, id) > 0 then
    redis.call('ZREM', lease, id)
    redis.call('DEL', task)
    if redis.call('INCR', today) == 1 then redis.call('EXPIRE', today, COUNT_MEMORY) end
    redis.call('INCR', total)
  end
end
