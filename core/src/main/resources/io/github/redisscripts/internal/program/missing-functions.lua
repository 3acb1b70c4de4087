-- Names the functions that the Lua around a script needs, and that this server lacks.
local missing = {}
local function need(name, find)
  local found, value = pcall(find)
  if not (found and value) then missing[#missing + 1] = name end
end
need('cmsgpack.pack', function() return cmsgpack.pack end)
need('xpcall', function() return xpcall end)
need('redis.pcall', function() return redis.pcall end)
return table.concat(missing, ', ')
