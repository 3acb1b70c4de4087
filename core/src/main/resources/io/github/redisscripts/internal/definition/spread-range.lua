-- Skips the next n entries, and gives their first and last position, and their number.
-- luacheck: globals at, ignore range
local function range(n)
  n = tonumber(n)
  at = at + n
  return {at - n + 1, at, n = n}
end
