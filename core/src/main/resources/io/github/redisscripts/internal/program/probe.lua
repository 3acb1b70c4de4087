-- Watches a script for a test, and sends a report before the reply. ProbeEdits makes the script call __probe.
-- luacheck: globals __probe, read globals script POSITION_OF_LEVEL LAST_LINE
local MAX_STEPS, MAX_STRING, MAX_DEPTH, ROOM, LEAST_ROOM = 1000, 500, 10, 2000, 20
local counts, steps, total, touched = {}, {}, 0, {}
local function touch(keys) for _, key in ipairs(keys) do touched[key] = true end end
touch(KEYS)
function __probe.count(id) counts[id] = (counts[id] or 0) + 1 return true end
function __probe.all(...) return ... end

-- Gives a RESP3 value or a status the form that it has in RESP2.
local function plain(value)
  if type(value) ~= 'table' then return value end
  if value.map or value.set then
    local list = {}
    for name, element in pairs(value.map or value.set) do
      list[#list + 1] = name
      if value.map then list[#list + 1] = element end
    end
    return list
  end
  return value.ok or value.big_number or value.verbatim_string and value.verbatim_string.string
    or value.double and string.format('%.17g', value.double) or value
end

-- Copies as much of a value as there is room for, since the script may change it. Also returns the room that is left.
local function copy(value, room, depth)
  value = plain(value)
  if type(value) == 'table' and not value.err then
    -- With RESP3 a list may have holes.
    local list, size = {}, table.maxn(value)
    room = room - LEAST_ROOM
    for i = 1, size do
      if room <= 0 or depth == MAX_DEPTH then list[i] = '... (' .. size - i + 1 .. ' more)' break end
      list[i], room = copy(value[i], room, depth + 1)
    end
    return list, room
  end
  if type(value) ~= 'table' and type(value) ~= 'string' then return value or false, room - LEAST_ROOM end
  local text = value.err or value
  if #text > MAX_STRING then text = string.sub(text, 1, MAX_STRING) .. '... (' .. #text .. ' bytes)' end
  return value.err and {err = text} or text, room - math.max(#text, LEAST_ROOM)
end

-- Keeps a command among the last MAX_STEPS.
local function record(line, reply, ...)
  local arguments = {...}
  for i = 1, select('#', ...) do
    local value = arguments[i]
    arguments[i] = type(value) == 'number' and string.format('%.17g', value) or tostring(value)
  end
  total = total + 1
  steps[total], steps[total - MAX_STEPS] = {total, line, copy(arguments, ROOM, 0), (copy(reply, ROOM, 0))}, nil
end

local function report()
  local counted, kept, keys = {}, {}, {}
  for id, count in pairs(counts) do counted[#counted + 1] = {id, count} end
  for number = math.max(1, total - MAX_STEPS + 1), total do kept[#kept + 1] = steps[number] end
  for key in pairs(touched) do keys[#keys + 1] = key end
  return cmsgpack.pack(counted, kept, keys)
end

-- The script's time as TIME gives it, and how many milliseconds that is ahead of Redis's.
local function read(real, clock)
  local now = real.pcall('TIME')
  if now.err then return nil, 0 end
  local kind, seconds, micros = string.match(clock, '(.)(%d+) (%d+)')
  if kind == '+' then seconds, micros = seconds + now[1], micros + now[2] end
  seconds, micros = seconds + math.floor(micros / 1e6), micros % 1e6
  local ahead = (seconds - now[1]) * 1000 + math.floor(micros / 1000) - math.floor(now[2] / 1000)
  return {string.format('%.0f', seconds), string.format('%.0f', micros)}, ahead
end

-- Runs a command as a Redis would whose clock is the script's.
local function atClock(real, clock, ...)
  local words, name = {...}, string.upper(tostring((...)))
  local first = name == 'SET' and 4 or name == 'GETEX' and 3
  local word, at = 1, string.match(name, '^P?EXPIREAT$') and 3
  for i = first or #words, #words - 1 do
    if string.match(string.upper(tostring(words[i])), '^[EP]XAT$') then word, at = i, i + 1 end
  end
  local time = at and tonumber(words[at])
  if time and time > 0 and time < 1e15 and time % 1 == 0 then
    local millis = string.match(words[word], '^[Pp]') and time or time * 1000
    words[word] = word == 1 and 'PEXPIREAT' or 'PXAT'
    words[at] = string.format('%.0f', math.max(1, millis - select(2, read(real, clock))))
    return real.pcall(unpack(words, 1, select('#', ...)))
  end
  local reply = real.pcall(...)
  if name == 'TIME' and not reply.err then return (read(real, clock)) end
  if string.match(name, '^P?EXPIRETIME$') and type(reply) == 'number' and reply > 0 then
    local millis = real.pcall('PEXPIRETIME', words[2]) + select(2, read(real, clock))
    return name == 'PEXPIRETIME' and millis or math.floor(millis / 1000 + 0.5)
  end
  return reply
end

-- The line of the script that has called a command.
local function caller()
  -- luacheck: ignore level
  for level = 3, 50 do
    local line = tonumber((string.match(POSITION_OF_LEVEL or '', '%d+')))
    if line and line <= LAST_LINE then return line end
  end
  return 0
end

-- Makes the "redis" that the script sees.
function __probe.watch(real, clock)
  local function command(...)
    local line = caller()
    local reply
    if clock == '' then reply = real.pcall(...) else reply = atClock(real, clock, ...) end
    local failed = type(reply) == 'table' and reply.err
    if failed then
      -- Redis 6.2 puts the calling line in some errors.
      reply.err = string.gsub(reply.err, '^@user_script: %d+', '@user_script: ' .. line)
    elseif select('#', ...) > 1 then
      touch(real.pcall('COMMAND', 'GETKEYS', ...))
    end
    record(line, reply, ...)
    return reply, failed
  end
  return setmetatable({
    pcall = function(...) return (command(...)) end,
    call = function(...)
      local reply, failed = command(...)
      -- Redis 7, the first to tell its version, raises the table. Redis 6.2 raises the text.
      if failed then error(real.REDIS_VERSION and reply or reply.err, 0) end
      return reply
    end,
    log = function(...)
      record(caller(), nil, 'redis.log', ...)
      real.log(...)
    end
  }, {__index = real, __newindex = real})
end

local reply = script()
return {report(), reply}
