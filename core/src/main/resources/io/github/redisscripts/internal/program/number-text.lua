-- Gives the text of a number that Lua would cut short, by the rule of the manual's page on numbers. Any other value
-- stays as it is.
-- luacheck: globals __text
function __text(x)
  if type(x) ~= 'number' or (x < 1e12 and x > -1e12) then return x end
  if x < 1e14 and x > -1e14 then return x % 1 == 0 and x or string.format('%.15g', x) end
  return x <= 2^53 and x >= -2^53 and string.format('%.0f', x) or x
end
