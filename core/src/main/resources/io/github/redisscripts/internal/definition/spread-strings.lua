-- Takes the next n entries. Lua's unpack is much faster than a loop, but gives fewer than 8,000 values.
-- luacheck: globals at, read globals INPUT, ignore strings
local function strings(n)
  n = tonumber(n)
  local entries = {unpack(INPUT, at + 1, at + (n < 7000 and n or 7000))}
  for i = 7001, n do entries[i] = INPUT[at + i] end
  at = at + n
  return entries
end
