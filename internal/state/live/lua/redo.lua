-- Frees a step for a new attempt.
-- ARGV: id, step, cause, the lease's token or the task's run and attempt, lifetime, spread, deaths allowed.
-- The cause is handed_back or died for a lease, and untaken for a task that left its queue and whose step nobody took.
-- Answer: redo, later when it is too soon to say, lethal when the step has killed too many workers, or skip.
local step, cause, which = ARGV[2], ARGV[3], ARGV[4]
if not active then return { 'answer', 'skip' } end
local holder, attempt, deaths = unpack(redis.call('HMGET', steps, 'claim:' .. step, 'attempt:' .. step, 'deaths:' .. step))
if cause == 'died' then
  if not steady(ARGV[5]) then return { 'answer', 'later' } end
  -- Steps that died together before are redone at different times, so that one which kills workers dies alone next.
  -- That time runs from when it could first be judged, which is later than its lease if the whole fleet was down.
  local judged = math.max(tonumber(redis.call('ZSCORE', LEASES, which) or 0), redis.call('HGET', PULSE, 'since') + ARGV[5])
  if now < judged + (deaths and ARGV[6] or 0) then return { 'answer', 'later' } end
  if holder == which then
    if (deaths or 0) + 1 >= tonumber(ARGV[7]) then return { 'answer', 'lethal' } end
    redis.call('HINCRBY', steps, 'deaths:' .. step, 1)
  end
end
if holder == which or (cause == 'untaken' and not holder and run .. '.' .. (attempt or '0') == which) then
  redis.call('HDEL', steps, 'claim:' .. step)
  redis.call('HINCRBY', steps, 'attempt:' .. step, 1)
end
return snapshot('redo')
