-- Stops an active job, or cancels one that has failed.
-- ARGV: id, state, error, doubtful searches, a step, the token that must hold its lease (empty for anyone), and the
-- ids of searches that must still lack an outcome.
-- Answer: stopped, settled when one of those has an outcome after all, or skip.
if state == ARGV[2] and redis.call('HGET', job, 'error') == ARGV[3] then return { 'answer', 'stopped' } end
if not state and ARGV[2] == 'cancelled' then post('cancelled', now) end -- The store's note has ended it.
local given_up = ARGV[2] == 'cancelled' and state == 'failed'
if not (active or given_up) or (ARGV[6] ~= '' and redis.call('HGET', steps, 'claim:' .. ARGV[5]) ~= ARGV[6]) then return { 'answer', 'skip' } end
for i = 7, #ARGV do
  if redis.call('HEXISTS', steps, 'found:' .. ARGV[i]) == 1 then return { 'answer', 'settled' } end
end
move(ARGV[2])
if ARGV[6] ~= '' then redis.call('HSET', steps, 'paused:' .. ARGV[5], ARGV[6]) end -- Its holder does no more.
redis.call('HSET', job, 'error', ARGV[3], 'doubtful', ARGV[4])
retire()
post(state, now)
announce_end('stopped')
return { 'answer', 'stopped' }
