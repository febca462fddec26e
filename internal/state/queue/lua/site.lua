-- Stands before every script about sites, whose ARGV begins with the most places at a site, and how long one lasts
-- unless it is renewed. A place's holder is a task's id, or, with "#" and a number, a guest: a handler that asks for itself.
local most_places, lifetime = tonumber(ARGV[1]), tonumber(ARGV[2])

local function site_named(name)
  local site = {
    name = name, state = 'refleet:site:' .. name, places = 'refleet:site-places:' .. name,
    turns = 'refleet:site-turns:' .. name, guests = 'refleet:site-guests:' .. name, limit = most_places, reopens = 0,
  }
  local cut, reopens, since = unpack(redis.call('HMGET', site.state, 'limit', 'reopens', 'refusing_since'))
  if cut then
    site.reopens, site.refusing_since = tonumber(reopens), since and tonumber(since)
    site.limit = math.min(most_places, cut + math.floor(math.max(now - site.reopens, 0) / SITE_RECOVERY))
  end
  site.shut = site.reopens > now
  -- Nobody waits for a site that is closed: each step is told at once.
  site.closed = site.shut and site.reopens - (site.refusing_since or now) > SITE_PATIENCE
  return site
end

local function has_room(site)
  if site.shut then return false end
  local taken = redis.call('ZCARD', site.places)
  return taken < site.limit or taken - redis.call('ZREMRANGEBYSCORE', site.places, '-inf', now) < site.limit
end

local function give_place(site, holder, lasts)
  redis.call('ZADD', site.places, now + (lasts or lifetime), holder)
  redis.call('PEXPIRE', site.places, SITE_MEMORY / 1000)
end

-- Has the site looked at again even if nobody leaves: it may reopen, regain a place, or lose a holder that has died.
local function set_alarm(site)
  redis.call('ZADD', DUE, 'NX', site.shut and not site.closed and site.reopens or now + 1000000, 'site ' .. site.name)
end

local function is_guest(holder) return string.find(holder, '#', 1, true) end

-- Keeps each free place for the waiter whose turn it is, but not for long: its queue may have no worker. A guest finds
-- its place when it next asks.
local function serve(site)
  if redis.call('EXISTS', site.turns) == 0 then return end
  for _ = 1, MOVES do
    if not site.closed and not has_room(site) then break end
    local holder = take_turn(site.turns)
    if not holder then return end
    local paused = redis.call('EXISTS', key(queue_of(holder), 'paused')) == 1 and not is_guest(holder)
    if not site.closed and not paused then give_place(site, holder, math.floor(lifetime / 4)) end
    if not is_guest(holder) then send_back(holder) end
  end
  set_alarm(site)
end

