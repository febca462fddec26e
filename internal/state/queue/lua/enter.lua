-- Asks for a place for a guest. One that will ask again joins the site's line, in a lane that all guests share.
-- ARGV: those of site.lua, the site, the guest, whether it will ask again.
-- Answer: 0 for a place, -1 for none, or the milliseconds for which the site is closed.
local site, guest = site_named(ARGV[3]), ARGV[4]
if site.closed then return math.ceil((site.reopens - now) / 1000) end
serve(site)
if not site.shut and redis.call('ZSCORE', site.places, guest) or has_room(site) then
  give_place(site, guest)
  return 0
end
if ARGV[5] == '1' then
  redis.call('ZADD', site.guests, 'NX', now, guest)
  redis.call('ZADD', site.turns, 'NX', now, site.guests)
  set_alarm(site)
end
return -1
