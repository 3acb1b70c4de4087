-- As __text, for the third argument of gsub, which may be a table or a function that gives numbers.
-- luacheck: globals __replacement, read globals __text
function __replacement(with)
  if type(with) == 'table' then return function(capture) return __text(with[capture]) end end
  if type(with) == 'function' then return function(...) return __text((with(...))) end end
  return __text(with)
end
