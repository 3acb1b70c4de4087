local job = cjson.decode(redis.call('GET', KEYS[1]))
job.attempts = tonumber(ARGV[1])
redis.call('SET', KEYS[1], cjson.encode(job))
return 1
