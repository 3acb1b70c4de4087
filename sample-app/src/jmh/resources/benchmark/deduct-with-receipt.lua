local earlier = redis.call('GET', KEYS[2])
if earlier then return earlier end
local stock = tonumber(redis.call('GET', KEYS[1]))
local left = stock < tonumber(ARGV[1]) and -1 or redis.call('DECRBY', KEYS[1], ARGV[1])
redis.call('SET', KEYS[2], left, 'EX', 86400)
return left
