-- Gives places back, each to the waiter whose turn it is.
-- ARGV: those of site.lua; then for each place its site, its holder, and whether a request was made and not refused.
for i = 3, #ARGV, 3 do
  local site, holder = site_named(ARGV[i]), ARGV[i + 1]
  redis.call('ZREM', site.places, holder)
  if is_guest(holder) then redis.call('ZREM', site.guests, holder) end
  if ARGV[i + 2] == '1' and site.refusing_since and not site.shut then redis.call('HDEL', site.state, 'refusing_since') end
  serve(site)
end
return 0
