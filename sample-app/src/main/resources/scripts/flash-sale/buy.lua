if redis.call('SISMEMBER', KEYS.buyers, ARGV.user) == 1 then return {100, 'already-bought'} end
local stock = tonumber(redis.call('GET', KEYS.stock) or '0')
if stock < tonumber(ARGV.quantity) then return {200, stock} end
redis.call('SADD', KEYS.buyers, ARGV.user)
return {0, redis.call('DECRBY', KEYS.stock, ARGV.quantity)}
