-- Stands before the scripts that ask whether a page that goes to the render queue will be drawn.
local function browser_at_hand()
  return redis.call('ZCOUNT', BROWSERS, now, '+inf') > 0 and redis.call('EXISTS', RENDER_PAUSED) == 0
end
