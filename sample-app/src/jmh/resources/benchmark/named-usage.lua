return {left = tonumber(redis.call('GET', KEYS[1])), spent = tonumber(ARGV[1])}
