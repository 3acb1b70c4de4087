-- table.concat. The list is joined as it is, and joined again from a copy only if it has a long number.
-- luacheck: globals writers, read globals checked __text
writers[table.concat] = function(list, separator, first, last)
  separator = __text(separator)
  local type, _, joined = type, checked('concat', pcall(table.concat, list, separator, first, last))
  -- Lua cuts a position to 32 bits, and so takes math.huge for an empty range. Within 32 bits, the loops below visit
  -- only the elements that table.concat has just visited.
  first = first and math.floor(first) or 1
  last = last and math.floor(last) or #list
  if not (first * first < 2^62 and last * last < 2^62) then return joined end
  for i = first, last do
    local value = list[i]
    if type(value) == 'number' and __text(value) ~= value then
      local texts = {}
      for j = first, last do texts[j] = __text(list[j]) end
      return table.concat(texts, separator, first, last)
    end
  end
  return joined
end
