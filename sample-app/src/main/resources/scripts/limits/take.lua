--- @include "../lib/clock"

-- The bucket is one number: the time at which it is full again. By then its key has expired.
local now, interval = now_millis(), tonumber(ARGV.interval)
local full_at = math.max(now, tonumber(redis.call('GET', KEYS.bucket) or '0')) + interval
local spare = tonumber(ARGV.capacity) * interval - (full_at - now)
if spare < 0 then return RESULT.Refused{waitMillis = -spare} end
redis.call('SET', KEYS.bucket, full_at, 'PX', full_at - now)
return RESULT.Granted{remaining = math.floor(spare / interval)}
