if redis.call('SISMEMBER', KEYS.buyers, ARGV.user) == 1 then return RESULT.AlreadyBought end
local stock = tonumber(redis.call('GET', KEYS.stock) or '0')
if stock < tonumber(ARGV.quantity) then return RESULT.SoldOut{available = stock} end
redis.call('SADD', KEYS.buyers, ARGV.user)
return RESULT.Bought{remaining = redis.call('DECRBY', KEYS.stock, ARGV.quantity)}
