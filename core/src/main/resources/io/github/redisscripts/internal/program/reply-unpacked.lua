-- Returns the reply as it is, if Redis delivers it whole: packing copies and hashes each byte. A packed reply starts with
-- a byte above 127, so a string that does so too is sent as the only element of an array, as a flat array is.
-- luacheck: globals reply
local kind = type(reply)
if kind == 'number' then
  -- In Dragonfly's Lua 5.4, 2 / 2 is a float, which would be sent as text. math.floor makes it an integer.
  if reply < 2^53 and reply > -2^53 and reply % 1 == 0 then return math.floor(reply) end
elseif kind == 'string' then
  return (string.byte(reply) or 0) < 128 and reply or {reply}
elseif kind ~= 'table' then
  return reply
elseif #reply > 0 then
  -- Two elements tell cheaply whether the strings of an array are long.
  local last, second = reply[#reply], #reply > 2 and rawget(reply, 2)
  if type(last) == 'string' and #last > 100 and (type(second) ~= 'string' or #second > 100) then
    local size = 0
    for key, value in next, reply do
      size, kind = size + 1, type(value)
      local integer = kind == 'number' and value < 2^53 and value > -2^53 and value % 1 == 0
      if key ~= size or not (integer or kind == 'string' or kind == 'boolean') then size = 0 break end
      if integer then reply[key] = math.floor(value) end
    end
    if size > 0 then return {reply} end
  end
end
