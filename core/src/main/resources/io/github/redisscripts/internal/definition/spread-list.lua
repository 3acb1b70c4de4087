-- value() takes the next entry. list(n, element) makes an array of n results of that function.
-- luacheck: globals at, read globals INPUT, ignore value list
local function value()
  at = at + 1
  return INPUT[at]
end
local function list(n, element)
  local elements = {}
  for i = 1, tonumber(n) do elements[i] = element() end
  return elements
end
