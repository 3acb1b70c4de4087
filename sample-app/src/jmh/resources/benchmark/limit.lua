local key = 'window:' .. math.floor(tonumber(ARGV[1]) / 60)
local count = redis.call('INCR', key)
redis.call('EXPIRE', key, '60')
return count
