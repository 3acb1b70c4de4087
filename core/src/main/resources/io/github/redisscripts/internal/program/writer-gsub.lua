-- string.gsub. A table or a function may run the script's own code, whose errors must pass unchanged.
-- luacheck: globals writers, read globals checked __text __texts __replacement
writers[string.gsub] = function(...)
  local subject, pattern, with, limit = ...
  if type(with) == 'table' or type(with) == 'function' then
    return string.gsub(__text(subject), __text(pattern), __replacement(with), limit)
  end
  return select(2, checked('gsub', pcall(string.gsub, __texts(3, ...))))
end
