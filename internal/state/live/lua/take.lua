-- Leases a step for a handler, and hands over what the step reads.
-- ARGV: id, run, step, attempt, token, lifetime, a trace for a job that has none (empty if the worker does not trace), the names of the inputs.
-- Answer: taken, or skip when the task is stale or the step has a result or a live lease.
local step, token = ARGV[3], ARGV[5]
local done, holder, attempt = unpack(redis.call('HMGET', steps, 'done:' .. step, 'claim:' .. step, 'attempt:' .. step))
if not active or run ~= ARGV[2] or (attempt or '0') ~= ARGV[4] or done or (holder and holder ~= token and live(holder)) then
  return { 'answer', 'skip' }
end
redis.call('HSET', steps, 'claim:' .. step, token)
if tonumber(format) ~= FORMAT then redis.call('HSET', job, 'format', FORMAT) end
redis.call('ZADD', LEASES, now + ARGV[6], token)
if state == 'queued' then
  move('running')
  announce_progress()
end
local reply = snapshot('taken')
if ARGV[7] ~= '' then
  redis.call('HSETNX', job, 'trace', ARGV[7])
  append(reply, 'trace', redis.call('HGET', job, 'trace'))
end
for i = 8, #ARGV do
  if ARGV[i] == 'submission' then
    redis.call('HDEL', steps, 'new')
    append(reply, 'submission', redis.call('HGET', job, 'submission'))
    append(reply, 'checkpoint', redis.call('GET', checkpoint))
  elseif ARGV[i] == 'results' then
    local all = redis.call('HGETALL', results)
    for j = 1, #all, 2 do append(reply, 'result:' .. all[j], all[j + 1]) end
  else
    append(reply, 'result:' .. ARGV[i], redis.call('HGET', results, ARGV[i]))
  end
end
return reply
