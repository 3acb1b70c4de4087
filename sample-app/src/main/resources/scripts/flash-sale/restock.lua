-- INCRBY alone would bring back a sale that has expired, and with no end.
if redis.call('EXISTS', KEYS.sku) == 0 then return RESULT.SaleClosedException{} end
return {0, redis.call('INCRBY', KEYS.sku, ARGV.quantity)}
