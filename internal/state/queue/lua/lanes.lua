-- Stands before every script. Times are in microseconds, by Redis's clock.
--
-- A task that waits is in a lane, which is one of asynq's groups: asynqmon shows it, and may delete or run it. A ring
-- scores lanes by when their last turn ended, and the lowest goes next.
local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]

local function key(queue, name) return 'asynq:{' .. queue .. '}:' .. name end

-- Puts a task in a group, and returns that lane.
local function file(task, group, rank)
  local lane = key(task.queue, 'g:' .. group)
  redis.call('HSET', task.key, 'state', 'aggregating', 'group', group)
  redis.call('ZADD', lane, rank, task.id)
  redis.call('SADD', key(task.queue, 'groups'), group)
  return lane
end

-- Reports whether a lane is empty, and then takes it off asynq's list.
local function emptied(lane)
  if redis.call('EXISTS', lane) == 1 then return false end
  local queue, group = string.match(lane, '^asynq:{(%a+)}:g:(.*)$')
  if queue then redis.call('SREM', key(queue, 'groups'), group) end
  return true
end

-- Takes the first of the lane whose turn it is, and returns it with that lane, which goes behind any that has just come.
-- It passes over the lanes that are keys of barred, of which there are count.
local function take_turn(ring, barred, count)
  while true do
    local lane
    for _, candidate in ipairs(redis.call('ZRANGE', ring, 0, count or 0)) do
      if not lane and not (barred and barred[candidate]) then lane = candidate end
    end
    if not lane then return nil end
    local first = redis.call('ZPOPMIN', lane)[1]
    if emptied(lane) then redis.call('ZREM', ring, lane) else redis.call('ZADD', ring, now + 1, lane) end
    if first then return first, lane end
  end
end

local function queue_of(id) return string.match(id, '^[^.]*%.%d+%.(%a+)') end

-- Sends a task whose wait is over back through its queue, which wakes a worker. It will be the first of its scope.
local function send_back(id)
  local queue = queue_of(id)
  redis.call('HSET', key(queue, 't:' .. id), 'state', 'pending', 'rank', 'back')
  redis.call('HDEL', key(queue, 't:' .. id), 'group')
  redis.call('LPUSH', key(queue, 'pending'), id)
end

