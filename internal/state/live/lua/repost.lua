-- Puts an end that the store knows of in the outbox, unless Redis has seen that done, or will see the job end again.
-- ARGV: id, state, when it ended.
if active or redis.call('HGET', job, 'posted') == ARGV[2] then return { 'answer', 'skip' } end
post(ARGV[2], tonumber(ARGV[3]))
return { 'answer', 'posted' }
