-- Takes the next n entries, which are keys and values in turn, as a table by those keys.
-- luacheck: globals at, read globals INPUT, ignore map
local function map(n)
  local entries = {}
  for i = at + 1, at + n, 2 do entries[INPUT[i]] = INPUT[i + 1] end
  at = at + n
  return entries
end
