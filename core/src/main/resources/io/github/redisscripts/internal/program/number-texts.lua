-- Applies __text to the first values of a list, at most "count" of them, and keeps the length of the list. A library
-- function can tell a missing argument from a nil.
-- luacheck: globals __texts, read globals __text
function __texts(count, ...)
  if count == 0 or select('#', ...) == 0 then return ... end
  return __text((...)), __texts(count - 1, select(2, ...))
end
