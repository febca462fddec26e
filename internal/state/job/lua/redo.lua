-- Frees a step for a new attempt.
-- ARGV: id, step, cause, the claim's token or the task's run and attempt, lifetime, spread, deaths allowed.
-- The cause is handed_back or died for a claim, and unclaimed for a task that was taken and never claimed.
-- Verdict: redo, later when it is too soon to say, lethal when the step has killed too many workers, or skip.
local step, cause, which = ARGV[2], ARGV[3], ARGV[4]
if not active then return { 'verdict', 'skip' } end
local holder, attempt, deaths = unpack(redis.call('HMGET', steps, 'claim:' .. step, 'attempt:' .. step, 'deaths:' .. step))
if cause == 'died' then
  if not steady(ARGV[5]) then return { 'verdict', 'later' } end
  -- A step that has outlived one worker already waits a time of its own, so that it dies with other company next.
  -- That time runs from when it could first be judged, which is later than its lease if the whole fleet was down.
  local judged = math.max(tonumber(redis.call('ZSCORE', leases, which) or 0), redis.call('HGET', pulse, 'since') + ARGV[5])
  if now < judged + (deaths and ARGV[6] or 0) then return { 'verdict', 'later' } end
  if holder == which then
    if (deaths or 0) + 1 >= tonumber(ARGV[7]) then return { 'verdict', 'lethal' } end
    redis.call('HINCRBY', steps, 'deaths:' .. step, 1)
  end
end
if holder == which or (cause == 'unclaimed' and not holder and run .. '.' .. (attempt or '0') == which) then
  redis.call('HDEL', steps, 'claim:' .. step)
  redis.call('HINCRBY', steps, 'attempt:' .. step, 1)
end
return snapshot('redo')
