redis.call('INCR', KEYS.wallet)
