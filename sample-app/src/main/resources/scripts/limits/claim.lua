if tonumber(redis.call('GET', KEYS.claims) or '0') >= tonumber(ARGV.cap) then return nil end
return redis.call('INCR', KEYS.claims)
