if redis.call('EXISTS', KEYS.stock) == 1 then return RESULT.EXISTS end
if redis.call('EXISTS', KEYS.lock) == 1 then return RESULT.NOT_CREATED end
redis.call('SET', KEYS.stock, ARGV.stock, 'EX', ARGV.ttl)
-- An empty set cannot carry a TTL, so it starts with a member that no user is named.
redis.call('DEL', KEYS.buyers)
redis.call('SADD', KEYS.buyers, '')
redis.call('EXPIRE', KEYS.buyers, ARGV.ttl)
return RESULT.CREATED
