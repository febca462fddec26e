-- Stands in for asynq's enqueue, and adds what dequeue.lua goes by. A task that is there already is left as it is,
-- and one of a forgotten job is dropped: its writer read the job before it was removed.
-- For each task, KEYS: the task, its pending list; ARGV: asynq's message, id and time; scope, site, cost, slow, due, rank.
-- Answer: the indexes, from 0, of the tasks that were there already and are archived.
local archived = {}
for i = 0, #KEYS / 2 - 1 do
  local task, pending = KEYS[2 * i + 1], KEYS[2 * i + 2]
  local message, id, since, scope, site, cost, slow, due, rank = unpack(ARGV, 9 * i + 1, 9 * i + 9)
  local state = redis.call('HGET', task, 'state')
  if not state and redis.call('EXISTS', FORGOTTEN .. string.match(id, '^[^.]*')) == 0 then
    redis.call('HSET', task, 'msg', message, 'state', 'pending', 'pending_since', since,
      'scope', scope, 'site', site, 'cost', cost, 'slow', slow, 'due', due, 'rank', rank)
    redis.call(rank == 'ahead' and 'RPUSH' or 'LPUSH', pending, id)
  elseif state == 'archived' then
    archived[#archived + 1] = i
  end
end
return archived
