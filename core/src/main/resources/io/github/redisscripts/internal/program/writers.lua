-- Replaces the library functions that make text of a number. The fragments that follow fill "writers".
-- luacheck: globals __writer, ignore checked 241
local writers = {}

-- Gives the replacement of a function; or, with the name of a method, what stands in for its receiver.
function __writer(value, method)
  if not method then return writers[value] or value end
  if type(value) ~= 'string' then return value end
  return {[method] = function(_, ...) return writers[string[method]](value, ...) end}
end

-- Takes the results of a writer's pcall. It raises a failure with the text that it has if the script calls the library
-- function itself: after the caller's position and with the function's name, or with neither if the caller is pcall.
local function checked(name, ran, ...)
  if ran then return ran, ... end
  local _, position = pcall(error, '', 4)
  error(position == '' and (...) or position .. string.gsub((...), "to '%?'", "to '" .. name .. "'", 1), 0)
end
