-- Holds a paced queue, unless it is held for longer already. ARGV: the queue, for how long, why.
local pace, held = PACE .. ARGV[1], now + ARGV[2]
if held > tonumber(redis.call('HGET', pace, 'held_until') or 0) then redis.call('HSET', pace, 'held_until', held, 'reason', ARGV[3]) end
return 0
