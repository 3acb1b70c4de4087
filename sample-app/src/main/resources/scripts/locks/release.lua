local holder = redis.call('GET', KEYS.lock)
if not holder then return 200 end
if holder ~= ARGV.owner then return 100 end
redis.call('DEL', KEYS.lock)
return 0
