-- Removes a job in any state, and for a while keeps it from being started or listed again.
-- ARGV: id, for how long.
redis.call('SET', FORGOTTEN .. id, 1, 'PX', ARGV[2])
remove()
announce_end('stopped')
return { 'answer', 'removed' }
