-- Renews the places that a worker still holds. ARGV: those of site.lua; then each place's site and holder.
for i = 3, #ARGV, 2 do redis.call('ZADD', site_named(ARGV[i]).places, 'XX', now + lifetime, ARGV[i + 1]) end
return 0
