local holder = redis.call('GET', KEYS.lock)
if not holder then return RESULT.NOT_HELD end
if holder ~= ARGV.owner then return RESULT.NOT_OWNER end
redis.call('DEL', KEYS.lock)
return RESULT.RELEASED
