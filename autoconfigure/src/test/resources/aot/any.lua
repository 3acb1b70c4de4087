--- @include "lib/included"
return redis.call('GET', KEYS[1]) or ARGV[1]
