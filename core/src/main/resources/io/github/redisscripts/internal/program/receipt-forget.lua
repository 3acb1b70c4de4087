-- Deletes a receipt if it is still the one that the caller has read. The argument is the SHA-1 of that receipt.
local receipt = redis.call('GET', KEYS[1])
if receipt and redis.sha1hex(receipt) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
return 0
