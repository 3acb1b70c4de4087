if tonumber(redis.call('GET', KEYS.from) or '0') < tonumber(ARGV.cents) then return RESULT.InsufficientFundsException{} end
redis.call('INCRBY', KEYS.to, ARGV.cents)
return {0, redis.call('DECRBY', KEYS.from, ARGV.cents)}
