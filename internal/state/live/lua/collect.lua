-- Ends a job whose evidence is stored, whatever its state, and hands the evidence to those who wait.
-- ARGV: id, progress, whether a search failed, evidence.
if state ~= 'collected' then post('collected', now) end -- Even if Redis has lost the job.
if state and state ~= 'collected' then
  move('collected')
  redis.call('HSET', job, 'progress', ARGV[2], 'degraded', ARGV[3])
  redis.call('HDEL', job, 'submission', 'error', 'doubtful', 'recalled')
  redis.call('DEL', steps, results, checkpoint)
  retire()
  if ARGV[3] == '1' then redis.call('ZADD', DEGRADED_JOBS, 0, entry) end
end
announce_end(ARGV[4])
return { 'answer', 'collected' }
