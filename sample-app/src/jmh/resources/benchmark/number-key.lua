local window = math.floor(tonumber(ARGV[1]) / 60)
return redis.call('INCR', 'window:' .. window)
