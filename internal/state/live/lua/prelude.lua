-- Stands before every script, after the names in capitals that keys.go gives. Each script is safe to run again when its reply was lost.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- Whether a heartbeat still vouches for the lease with this token.
local function live(token)
  local expires = redis.call('ZSCORE', LEASES, token)
  return expires and tonumber(expires) > now
end

-- Whether Redis has taken heartbeats, and lost none, for a whole lifetime. Until then, silence proves nothing.
local function steady(lifetime)
  local since, last = unpack(redis.call('HMGET', PULSE, 'since', 'last'))
  return since and now - last <= lifetime / 2 and now - since >= tonumber(lifetime)
end
