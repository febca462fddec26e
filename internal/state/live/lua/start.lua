-- Starts a job, or a new run of one whose state is among those that may resume; otherwise leaves it as it is.
-- ARGV: id, index entry, scope, text, submission, outline, whether the plan is brand new, the states that it may start from,
-- the submitter's trace if it has one, the evidence that it extends or rechecks if any.
-- Answer: started, resumed, unchanged or forgotten, with the trace that the job had before.
local earlier = ARGV[9] ~= '' and redis.call('HGET', job, 'trace')
local function traced(reply) return append(reply, 'trace', earlier) end
if not state and redis.call('EXISTS', FORGOTTEN .. id) == 1 then return { 'answer', 'forgotten' } end
local function among(name) return string.find(ARGV[8], name, 1, true) end
if active or not (among(state or 'unknown') or (among('relisted') and redis.call('HEXISTS', job, 'recalled') == 1)) then
  return state and traced(snapshot('unchanged')) or { 'answer', 'unchanged' }
end
local answer = state and 'resumed' or 'started'
if state then
  -- Without the checkpoint the searches count as unsettled again, so that the dispatch copies them from the ledger.
  local kept = { done = true, read = true, unread = true, site = true, found = redis.call('EXISTS', checkpoint) == 1 }
  for _, field in ipairs(redis.call('HKEYS', steps)) do
    if not kept[string.match(field, '^%a+')] then redis.call('HDEL', steps, field) end
  end
  redis.call('HDEL', job, 'error', 'doubtful', 'progress', 'degraded', 'recalled')
  redis.call('ZREM', DEGRADED_JOBS, entry)
  redis.call('ZREM', EXPIRING, id)
  redis.call('SREM', DOUBTFUL, id)
else
  create(ARGV[2], ARGV[3], ARGV[4])
  if ARGV[10] ~= '' then redis.call('HSET', job, 'of', ARGV[10]) end
  if ARGV[7] == '1' then redis.call('HSET', steps, 'new', 1) end
end
run = run + 1
redis.call('HSET', job, 'run', run, 'submission', ARGV[5])
redis.call('HSET', steps, 'outline', ARGV[6])
if ARGV[9] ~= '' then redis.call('HSET', job, 'trace', ARGV[9]) end
move('queued')
return traced(snapshot(answer))
