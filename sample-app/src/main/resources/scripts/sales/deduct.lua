if tonumber(redis.call('GET', KEYS.stock) or '0') < tonumber(ARGV.quantity) then return -1 end
return redis.call('DECRBY', KEYS.stock, ARGV.quantity)
