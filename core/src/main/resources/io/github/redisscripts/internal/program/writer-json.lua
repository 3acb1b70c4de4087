-- cjson.encode, with every digit of long numbers. cjson still writes the whole document. While it does, each long number
-- is replaced by a marked string, such as "~1798706889123456", whose quotes and mark are removed afterwards.
-- luacheck: globals writers, read globals checked __text ALLOW_ROUNDING
writers[cjson.encode] = function(...)
  local type, next, root, found, size, numbers = type, next, {(...)}, {}, 0, 0
  local steps, encodable, rounded = 0, false, false

  -- Lists the table, key and value of each entry to replace, inner ones first: a long number, or a table with a long
  -- number as a key. Returns true if cjson refuses the document.
  local function find(values, depth, parent, name)
    -- The search goes on past these bounds only in a document that cjson has written, so it takes no more steps than
    -- cjson did. That excludes a cycle.
    if (depth > 1000 or steps > 100000) and not encodable then
      encodable = pcall(cjson.encode, root[1])
      if not encodable then return true end
    end
    local entries, longKey = 0, false
    for key, value in next, values do
      local kind = type(value)
      if kind == 'number' then
        if value >= 1e14 or value <= -1e14 or ((value >= 1e12 or value <= -1e12) and value % 1 ~= 0) then
          found[size + 1], found[size + 2], found[size + 3] = values, key, value
          size, numbers = size + 3, numbers + 1
          if value >= 2^53 or value <= -2^53 then rounded = true end
        end
      elseif kind == 'table' and find(value, depth + 1, values, key) then
        return true
      end
      entries = entries + 1
      if key ~= entries and type(key) == 'number' and (key >= 1e12 or key <= -1e12) then
        longKey, rounded = longKey or __text(key) ~= key, rounded or key >= 2^53 or key <= -2^53
      end
    end
    steps = steps + entries
    if longKey then found[size + 1], found[size + 2], found[size + 3], size = parent, name, values, size + 3 end
  end

  if find(root, 0) or rounded or size == 0 then
    local _, json = checked('encode', pcall(cjson.encode, ...))
    if not rounded then return json end
    error('cjson.encode would write a number of 2^53 or more, which Lua may have rounded. '
      .. 'Keep it a string in the JSON. ' .. ALLOW_ROUNDING, 2)
  end

  local mark, format = '~', string.format
  for _ = 1, 2 do
    local whole, fraction, sameKeys = mark .. '%.0f', mark .. '%.15g', false
    for i = 1, size, 3 do
      local value = found[i + 2]
      local marked
      if type(value) == 'number' then
        marked = format(value < 1e14 and value > -1e14 and fraction or whole, value)
      else
        marked = {}
        for key, element in next, value do
          local text = __text(key)
          sameKeys = sameKeys or marked[text] ~= nil
          marked[text] = element
        end
      end
      found[i][found[i + 1]] = marked
    end
    local ran, json = pcall(cjson.encode, root[1], select(2, ...))
    for i = 1, size, 3 do found[i][found[i + 1]] = found[i + 2] end
    checked('encode', ran, json)
    if sameKeys then
      error('cjson.encode would write one key twice: a table has two keys with the same text, such as a number and '
        .. 'its digits as a string. Use only strings as its keys, with tostring', 2)
    end
    local unmarked, count = string.gsub(json, '"' .. mark .. '([--9]+)"', '%1')
    if count == numbers then return unmarked end
    -- The document has strings of its own that look marked. It cannot contain its own hash.
    mark = '~' .. redis.sha1hex(json)
  end
  error('cjson.encode cannot write the long numbers of this document', 2)
end
