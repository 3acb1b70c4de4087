-- Nothing rolls back, so every line is checked before the first write. A product may be on several lines.
local wanted = {}
for i, line in ipairs(ARGV.lines) do
  local available = tonumber(redis.call('GET', KEYS.stocks[i]) or '0')
  wanted[line.sku] = (wanted[line.sku] or 0) + tonumber(line.quantity)
  if available < wanted[line.sku] then return RESULT.TooFew{sku = line.sku, available = available} end
end
local number = redis.call('INCR', KEYS.orders)
for i, line in ipairs(ARGV.lines) do redis.call('DECRBY', KEYS.stocks[i], line.quantity) end
return RESULT.Ordered{number = number}
