local holder = redis.call('GET', KEYS.lock)
if holder and holder ~= ARGV.owner then return false end
redis.call('SET', KEYS.lock, ARGV.owner, 'PX', ARGV.lease)
return true
