-- Lists a stopped job that Redis had lost, unless it has been submitted again or forgotten meanwhile.
-- ARGV: id, index entry, scope, text, state, error, doubtful searches, progress, retried_as, the evidence that it extends or rechecks.
if state or redis.call('EXISTS', FORGOTTEN .. id) == 1 then return { 'answer', 'skip' } end
create(ARGV[2], ARGV[3], ARGV[4])
move(ARGV[5])
redis.call('HSET', job, 'error', ARGV[6], 'doubtful', ARGV[7], 'progress', ARGV[8], 'retried_as', ARGV[9], 'of', ARGV[10], 'recalled', 1)
retire()
return { 'answer', 'relisted' }
