-- Stands in for asynq's enqueue, and adds what dequeue.lua goes by.
-- KEYS: the task, the pending list. ARGV: asynq's message, id and time; scope, site, cost, slow, due, rank.
-- Answer: 1, or 0 if the task is there already.
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
redis.call('HSET', KEYS[1], 'msg', ARGV[1], 'state', 'pending', 'pending_since', ARGV[3],
  'scope', ARGV[4], 'site', ARGV[5], 'cost', ARGV[6], 'slow', ARGV[7], 'due', ARGV[8], 'rank', ARGV[9])
redis.call(ARGV[9] == 'ahead' and 'RPUSH' or 'LPUSH', KEYS[2], ARGV[2])
return 1
