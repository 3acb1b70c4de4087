return {tonumber(redis.call('GET', KEYS[1])), tonumber(ARGV[1])}
