-- Removes a task from wherever it waits, and with the last of a lane that lane's name, which is its scope's. A task that
-- a worker has is left to it, without its labels.
-- ARGV: those of site.lua, the queue, the task's id.
local queue, id = ARGV[3], ARGV[4]
local task = key(queue, 't:' .. id)
local state, group, site = unpack(redis.call('HMGET', task, 'state', 'group', 'site'))
if state == 'active' then return redis.call('HDEL', task, 'scope', 'site') end
if state == 'pending' then
  redis.call('LREM', key(queue, 'pending'), 0, id)
elseif group then
  local lane = key(queue, 'g:' .. group)
  redis.call('ZREM', lane, id)
  redis.call('ZREM', DUE, id)
  if emptied(lane) then
    local turns = TURNS .. queue
    for _, ring in ipairs({ turns, turns .. ':slow', turns .. ':free', site_named(site or '').turns }) do redis.call('ZREM', ring, lane) end
  end
elseif state then
  redis.call('ZREM', key(queue, state), id)
end
return redis.call('DEL', task)
