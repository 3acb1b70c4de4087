local reply = redis.pcall('HSET', KEYS.product, unpack(ARGV))
if type(reply) == 'table' and reply.err then
  if reply.err:find('^WRONGTYPE') then return RESULT.NotAHashException{} end
  return reply -- any other error stays one
end
return {0, redis.call('HLEN', KEYS.product)}
