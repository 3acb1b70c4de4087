-- What Redis would drop from a reply becomes text: a fraction, and a table with names, which is written as JSON.
-- luacheck: read globals reply
local function text(number)
  local short = string.format('%.15g', number)
  return tonumber(short) == number and short or string.format('%.17g', number)
end
-- The length of an array, which may have a few gaps, or nil for any other table.
local function length(entries)
  local count, last = 0, 0
  for key in next, entries do
    if type(key) ~= 'number' or key < 1 or key % 1 ~= 0 then return nil end
    count, last = count + 1, math.max(last, key)
  end
  return last <= 2 * count + 16 and last or nil
end
local function json(value)
  if type(value) == 'number' then return value - value == 0 and text(value) or '"' .. text(value) .. '"' end
  if type(value) ~= 'table' then return cjson.encode(value) end
  local parts, size = {}, length(value)
  for i = 1, size or 0 do parts[i] = json(rawget(value, i)) end
  if size then return '[' .. table.concat(parts, ',') .. ']' end
  local isResult = rawget(value, true) == true
  for key, field in next, value do
    if key ~= true or not isResult then
      local name = isResult and key == 1 and 'RESULT' or type(key) == 'number' and text(key) or tostring(key)
      parts[#parts + 1] = json(name) .. ':' .. json(field)
    end
  end
  table.sort(parts)
  return '{' .. table.concat(parts, ',') .. '}'
end
local function plain(value)
  if type(value) == 'number' then return value % 1 == 0 and math.abs(value) <= 2^53 and value or text(value) end
  if type(value) ~= 'table' then return value or false end
  local name, only = next(value)
  if type(rawget(value, 'err')) == 'string' then return value end
  if name == 'ok' and type(only) == 'string' and next(value, name) == nil then return value end
  local elements, size = {}, length(value)
  for i = 1, size or 0 do elements[i] = plain(rawget(value, i)) end
  return size and elements or json(value)
end
return plain(reply)
