-- string.format or struct.pack. The format says which values are strings: those of the letters s and OTHER_TEXT.
-- luacheck: globals writers, read globals checked __text FUNCTION NAME SPECIFIER OTHER_TEXT
writers[FUNCTION] = function(...)
  local values, at = {...}, 1
  for letter in string.gmatch(type(values[1]) == 'string' and values[1] or '', SPECIFIER) do
    if letter ~= '%' then at = at + 1 end
    if letter == 's' or letter == OTHER_TEXT then values[at] = __text(values[at]) end
  end
  values[1] = __text(values[1])
  return select(2, checked(NAME, pcall(FUNCTION, unpack(values, 1, select('#', ...)))))
end
