-- Judges the sender of a search that has no outcome. A lease made just before Redis rolled back has no lease until its
-- next heartbeat, so a search that young counts as alive.
-- ARGV: token, when the search was sent, lifetime.
if live(ARGV[1]) or math.abs(now - ARGV[2]) < tonumber(ARGV[3]) then return 'alive' end
return steady(ARGV[3]) and 'dead' or 'silent'
