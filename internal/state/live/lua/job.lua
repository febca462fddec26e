-- Stands before every script about one job. KEYS are its record, steps, results, checkpoint and two channels; ARGV[1] is its id.
local id, job, steps, results, checkpoint = ARGV[1], KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local format, state, run, entry, scope = unpack(redis.call('HMGET', job, 'format', 'state', 'run', 'entry', 'scope'))
if format and tonumber(format) > FORMAT then return { 'answer', 'newer', 'format', format } end
local active = state == 'queued' or state == 'running'

-- Adds a name and its value to a list, unless there is no value.
local function append(list, name, value)
  if value then
    list[#list + 1] = name
    list[#list + 1] = value
  end
  return list
end

local function announce_end(message) redis.call('PUBLISH', KEYS[5], message) end
local function announce_progress() redis.call('PUBLISH', KEYS[6], '') end

local function move(to)
  if state then redis.call('ZREM', BY_STATE .. state, entry) end
  redis.call('ZADD', BY_STATE .. to, 0, entry)
  redis.call('HSET', job, 'state', to, 'updated', now)
  state = to
end

-- Sets when a job that has ended leaves Redis. A doubtful one waits for an operator instead, until it is retried.
local function retire()
  if state == 'needs_reconciliation' and (redis.call('HGET', job, 'retried_as') or '') == '' then
    redis.call('SADD', DOUBTFUL, id)
  else
    redis.call('SREM', DOUBTFUL, id)
    redis.call('ZADD', EXPIRING, now + RETENTION, id)
  end
end

local function create(new_entry, new_scope, text)
  entry, scope, run = new_entry, new_scope, '0'
  redis.call('HSET', job, 'format', FIRST_FORMAT, 'entry', entry, 'run', run, 'scope', scope, 'text', text)
  redis.call('ZADD', ALL_JOBS, 0, entry)
  if scope ~= '' then redis.call('ZADD', BY_SCOPE .. scope, 0, entry) end
end

local function remove()
  if state then
    for _, index in ipairs({ ALL_JOBS, DEGRADED_JOBS, BY_STATE .. state, BY_SCOPE .. scope }) do
      redis.call('ZREM', index, entry)
    end
  end
  redis.call('DEL', job, steps, results, checkpoint)
  redis.call('ZREM', EXPIRING, id)
  redis.call('SREM', DOUBTFUL, id)
end

-- A script answers with names and values in turn: the steps hash, the job's state, run and scope, and the script's own word.
local function snapshot(answer)
  local reply = redis.call('HGETALL', steps)
  for _, value in ipairs({ 'answer', answer, 'state', state, 'run', tostring(run), 'scope', scope or '' }) do reply[#reply + 1] = value end
  return reply
end
