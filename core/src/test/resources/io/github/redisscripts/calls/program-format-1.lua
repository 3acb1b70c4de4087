local script = function() return {redis.call('INCR', KEYS[1]), #ARGV[1], 'paid'}
end
local KEYS, ARGV, command = KEYS, ARGV, redis.pcall
local lastKey, lastArgument = #KEYS, #ARGV
local key, claim = KEYS[lastKey], ARGV[lastArgument]
KEYS[lastKey], ARGV[lastArgument] = nil, nil
local head = claim
local claimed = #claim == 17 and command('SET', key, head, 'NX', 'PX', '86400000')
if not (claimed and claimed.ok) then
  head = string.sub(claim, 1, 17)
  local receipt = command('GET', key)
  if type(receipt) == 'table' then return {23, receipt.err} end
  if receipt then
    if string.byte(receipt) ~= 49 then return {21} end
    if string.sub(receipt, 1, 17) ~= head then return {20} end
    local rewritten = false and command('SET', key, receipt, 'KEEPTTL')
    if rewritten and rewritten.err then return {23, rewritten.err} end
    if #receipt == 17 then return {12} end
    return {cmsgpack.unpack(string.sub(receipt, 17 + 1))}
  end
  if not claimed then
    local deadline = tonumber(string.sub(claim, 17 + 2))
    local now = deadline > 0 and command('TIME')
    if not now or now.err or now[1] * 1000 + now[2] / 1000 >= deadline then return {22} end
    local cancels = string.sub(claim, 17 + 1, 17 + 1) == 'c'
    claimed = command('SET', key, cancels and head .. cmsgpack.pack(13) or head, 'PX', '86400000')
    if cancels and claimed.ok then return {13} end
  end
  if claimed.err then return {23, claimed.err} end
end
local ran, reply = xpcall(script, function(problem)
  local text = type(problem) == 'table' and problem.err or 'ERR ' .. tostring(problem)
  -- A script has no debug library, but error() tells the position of any level of the stack.
  local where = ''
  for level = 3, 6 do
    if where == '' then where = select(2, pcall(error, '', level)) end
  end
  return tostring(text) .. ' script: 7b957fb1756c, on @' .. (string.match(where, '(.*): $') or 'user_script:0') .. '.'
end)
if not ran then
  command('SET', key, head .. cmsgpack.pack(11, tostring(reply)), 'PX', '86400000')
  return {1, tostring(reply)}
end
local kind = type(reply)
-- The usual reply, by the shortest way. The ten bytes are MessagePack: the answer, and a float 64.
if kind == 'number' and command('APPEND', key, struct.pack('>BBd', 10, 0xcb, reply)) == 17 + 10 then
  return reply
end
local keeps = kind == 'number' or kind == 'string' or kind == 'nil'
if not keeps then
  -- MessagePack would change a deeper table, the order of a map or a set, and anything that is not plain data.
  local function survives(value, depth)
    local of = type(value)
    if of ~= 'table' then return of == 'number' or of == 'string' or (of == 'boolean' and true) end
    if depth > 15 or getmetatable(value) or type(value.map) == 'table' or type(value.set) == 'table' then return false end
    for name, element in pairs(value) do
      if not (survives(name, 16) and survives(element, depth + 1)) then return false end
    end
    return true
  end
  keeps = survives(reply, 1)
end
if keeps then
  -- APPEND is faster than SET, but reserves as much memory again.
  local outcome = cmsgpack.pack(10, reply)
  if #outcome > 32 or command('APPEND', key, outcome) ~= 17 + #outcome then
    command('SET', key, head .. outcome, 'PX', '86400000')
  end
end
if kind == 'table' then return {0, reply} end
return reply