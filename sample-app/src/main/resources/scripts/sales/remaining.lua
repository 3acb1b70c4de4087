return redis.call('GET', KEYS.stock)
