-- Stands in for asynq's dequeue. It sorts what has arrived into lanes, and starts the task whose turn it is. Each task
-- is moved a fixed number of times, so a turn costs the same whatever the backlog. A lone task enters no lane.
-- KEYS: asynq's pending, paused, active and lease.
-- ARGV: those of site.lua, the queue, when asynq's lease runs out, the time that one search takes of the queue's pace
-- (empty if it has none), whether the worker has a seat for slow work, whether the fleet is mixed, and then, if its slots
-- are full, the scopes that may not have a spare one.
-- Answer: task, with its message, id, scope, cost, whether it is slow, and the site at which it has a place;
-- empty or held, with the milliseconds until something is due, if anything is; more, to be run again; full; or rest.
local pending, queue, interval, has_seat, mixed = KEYS[1], ARGV[3], tonumber(ARGV[5]), ARGV[6] == '1', ARGV[7] == '1'
local turns, slow_turns, bell, pace = TURNS .. queue, TURNS .. queue .. ':slow', BELL .. queue, PACE .. queue
-- Tasks that take nothing of the pace have lanes of their own, so that neither it nor a hold keeps them.
local free_turns = turns .. ':free'
local barred, barred_count = {}, #ARGV - 7
for i = 8, #ARGV do barred[key(queue, 'g:scope:' .. ARGV[i])] = true end
if mixed and barred_count > 0 then return { 'full' } end
if redis.call('EXISTS', KEYS[2]) == 1 then return { 'rest' } end

-- Ends the waits whose time has come, on any queue, and returns when the next does.
local function wake_due()
  for _ = 1, MOVES do
    local name, at = unpack(redis.call('ZRANGE', DUE, 0, 0, 'WITHSCORES'))
    if not name or tonumber(at) > now then return end
    redis.call('ZREM', DUE, name)
    local site = string.match(name, '^site (.*)')
    if site then
      serve(site_named(site))
    else
      local lane = key(queue_of(name), 'g:later')
      if redis.call('ZREM', lane, name) == 1 then send_back(name) end
      emptied(lane)
    end
  end
end
wake_due()

-- The pace is spent up to paid_until. A task may start a little before that, unless the queue is held.
local paid_until, opens = now, now
if interval then
  local paid, held = unpack(redis.call('HMGET', pace, 'paid_until', 'held_until'))
  paid_until = math.max(now, tonumber(paid or 0))
  opens = math.max(paid_until - PACE_BURST, tonumber(held or 0))
end
local open = opens <= now
if mixed and not open then return { 'rest' } end

-- A task from a host or a worker of the first release has none of these fields but its message.
local function read(id)
  local task = { id = id, queue = queue, key = key(queue, 't:' .. id) }
  local message, since, scope, site, cost, slow, due, rank =
    unpack(redis.call('HMGET', task.key, 'msg', 'pending_since', 'scope', 'site', 'cost', 'slow', 'due', 'rank'))
  task.message, task.scope, task.site, task.cost, task.slow, task.due = message, scope or '', site or '', cost or '1', slow == '1', tonumber(due or 0)
  task.ahead, task.back = rank == 'ahead' or not scope and not string.find(id, '%.0$'), rank == 'back'
  -- Milliseconds sort before microseconds, so those that have had to wait go first.
  task.rank = since and string.sub(since, 1, (task.ahead or task.back) and -7 or -4) or now
  return task
end

local function put_off(task, due)
  file(task, 'later', due)
  redis.call('ZADD', DUE, due, task.id)
end

local function line_up(task)
  if task.slow then
    redis.call('ZADD', slow_turns, 'NX', now, file(task, 'slow:' .. task.scope, task.rank))
  elseif interval and task.cost == '0' then
    redis.call('ZADD', free_turns, 'NX', now, file(task, 'free:' .. task.scope, task.rank))
  elseif redis.call('ZADD', turns, 'NX', now, file(task, 'scope:' .. task.scope, task.rank)) == 1 and redis.call('EXISTS', bell) == 0 then
    redis.call('RPUSH', bell, 1)
  end
end

-- Returns the site at which a task now has a place, or '' if it needs none. With nothing, the task waits for one.
local function enter(task)
  if task.site == '' then return '' end
  local site = site_named(task.site)
  if site.closed then return '' end
  local kept = task.back and redis.call('ZREM', site.places, task.id) == 1
  if kept and not site.shut or has_room(site) then
    give_place(site, task.id)
    return site.name
  end
  if task.slow then -- A place that was kept for it would stand idle until it had a seat too.
    put_off(task, math.max(site.reopens, now + 1000000))
  else
    redis.call('ZADD', site.turns, 'NX', now, file(task, 'site:' .. site.name .. '@' .. task.scope, task.rank))
    set_alarm(site)
  end
end

local function start(task, lane)
  local site = task.message and enter(task)
  if not site then return nil end
  if interval then
    paid_until = paid_until + task.cost * interval
    redis.call('HSET', pace, 'paid_until', paid_until)
    if lane then redis.call('ZADD', turns, 'XX', paid_until, lane) end
  end
  redis.call('LPUSH', KEYS[3], task.id)
  redis.call('HSET', task.key, 'state', 'active')
  redis.call('HDEL', task.key, 'pending_since', 'group')
  redis.call('ZADD', KEYS[4], ARGV[4], task.id)
  return { 'task', task.message, task.id, task.scope, task.cost, task.slow and '1' or '0', site }
end

local function sort(task)
  if not task.message then return nil end
  if task.due > now then return put_off(task, task.due) end
  if not task.slow and (task.ahead or mixed or open and barred_count == 0 and redis.call('EXISTS', pending, turns, free_turns) == 0) then return start(task) end
  line_up(task)
end

local function nothing()
  if barred_count > 0 then return { 'full' } end
  local due = tonumber(redis.call('ZRANGE', DUE, 0, 0, 'WITHSCORES')[2] or math.huge)
  if open then redis.call('DEL', bell) else due = math.min(due, opens) end
  return { open and 'empty' or 'held', due < math.huge and tostring(math.ceil(math.max(due - now, 0) / 1000)) or '' }
end

local function last_served(ring) return tonumber(redis.call('ZRANGE', ring, 0, 0, 'WITHSCORES')[2] or math.huge) end

local function free_goes_next()
  return interval and redis.call('EXISTS', free_turns) == 1 and (not open or last_served(free_turns) <= last_served(turns))
end

for _ = 1, MOVES do
  local id, lane, started = redis.call('RPOP', pending), nil, nil
  if id then
    started = sort(read(id))
  else
    if open and has_seat then id, lane = take_turn(slow_turns) end
    if not id and free_goes_next() then id, lane = take_turn(free_turns, barred, barred_count) end
    if open and not id then id, lane = take_turn(turns, barred, barred_count) end
    if not id then return nothing() end
    started = start(read(id), lane)
  end
  if started then return started end
end
return { 'more' }
