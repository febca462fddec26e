-- Records a page's or an image's result. The first one wins, and one for a stopped job is kept for its resuming.
-- While a browser is at hand, a page that wants one is recorded only as a draft, which its render step replaces.
-- ARGV: id, step, whether a page has candidates, result, the site of its first candidate, and for a page the kind and
-- the value of its effort, and whether it wants a browser.
-- Answer: first, drafted, again, or skip when the job is gone or collected.
local step = ARGV[2]
if not state or state == 'collected' then return { 'answer', 'skip' } end
local of, wants_browser = (string.gsub(step, '^render', 'page')), ARGV[8] == '1'
local done, draft = unpack(redis.call('HMGET', steps, 'done:' .. of, 'draft:' .. of))
if done or draft and wants_browser then return snapshot('again') end
redis.call('HSET', results, of, ARGV[4])
redis.call('HDEL', steps, 'claim:' .. step, 'due:' .. step, 'delay:' .. step, 'site:' .. step, 'draft:' .. of, 'unread:' .. of)
if wants_browser and browser_at_hand() then
  redis.call('HSET', steps, 'draft:' .. of, 1, 'unread:' .. of, ARGV[7], 'updated', now)
  return snapshot('drafted')
end
local changes = { 'done:' .. of, ARGV[3], 'updated', now }
if ARGV[5] ~= '' then append(changes, 'site:' .. string.gsub(step, '^%a+', 'image'), ARGV[5]) end
if ARGV[6] then append(changes, ARGV[6] .. ':' .. of, ARGV[7]) end
redis.call('HSET', steps, unpack(changes))
announce_progress()
return snapshot('first')
