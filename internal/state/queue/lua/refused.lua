-- Shuts a site that has asked for fewer requests, and halves its places. Requests that were open together are refused
-- together, so that counts once until it reopens.
-- ARGV: those of site.lua, the site, for how long to shut it.
local site = site_named(ARGV[3])
local limit = site.shut and site.limit or math.max(1, math.floor(site.limit / 2))
local since = now - site.reopens < SITE_PATIENCE / 2 and site.refusing_since or now
redis.call('HSET', site.state, 'limit', limit, 'reopens', math.max(site.reopens, now + ARGV[4]), 'refusing_since', since)
redis.call('PEXPIRE', site.state, 2 * SITE_MEMORY / 1000)
serve(site_named(site.name))
return 0
