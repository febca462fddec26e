-- Notes the plan that retried a job. A doubtful job has then been dealt with, and may expire.
-- ARGV: id, the new plan's id.
-- Answer: skip, or noted with the job's trace.
if not state then return { 'answer', 'skip' } end
redis.call('HSET', job, 'retried_as', ARGV[2])
if not active then retire() end
return { 'answer', 'noted', 'trace', redis.call('HGET', job, 'trace') or '' }
