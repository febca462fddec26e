-- Starts a job, or a new run of one whose state is among those that may resume; otherwise leaves it as it is.
-- ARGV: id, index entry, scope, text, submission, outline, whether the plan is brand new, the states that may resume.
-- Verdict: started, resumed or unchanged.
local function among(name) return string.find(ARGV[8], name, 1, true) end
if active or not (among(state or 'unknown') or (among('recalled') and redis.call('HEXISTS', job, 'recalled') == 1)) then
  return state and snapshot('unchanged') or { 'verdict', 'unchanged' }
end
local verdict = state and 'resumed' or 'started'
if state then
  for _, field in ipairs(redis.call('HKEYS', steps)) do
    local kind = string.match(field, '^%a+')
    if kind ~= 'done' and kind ~= 'found' then redis.call('HDEL', steps, field) end
  end
  redis.call('HDEL', job, 'error', 'doubtful', 'progress', 'degraded', 'recalled')
  redis.call('ZREM', 'refleet:index:degraded', entry)
  redis.call('ZREM', expiring, id)
  redis.call('SREM', doubtful, id)
else
  create(ARGV[2], ARGV[3], ARGV[4])
  if ARGV[7] == '1' then redis.call('HSET', steps, 'new', 1) end
end
run = run + 1
redis.call('HSET', job, 'run', run, 'submission', ARGV[5])
redis.call('HSET', steps, 'outline', ARGV[6])
move('queued')
return snapshot(verdict)
