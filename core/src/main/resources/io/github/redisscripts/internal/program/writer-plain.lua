-- A function whose first arguments are strings.
-- luacheck: globals writers, read globals checked __texts FUNCTION NAME TEXTS
writers[FUNCTION] = function(...)
  return select(2, checked(NAME, pcall(FUNCTION, __texts(TEXTS, ...))))
end
