-- Calls the script, and leaves its reply or its error in "reply". Java joins these lines into one, because after
-- SCRIPT KILL each new line of Lua raises the error again.
-- luacheck: read globals script POSITION_OF_LEVEL VERSION, ignore ran reply
local ran, reply = xpcall(script, function(problem)
  local stack = {}
  for level = 2, 50 do
    local position = POSITION_OF_LEVEL
    -- The handler's own position, at level 2, marks the end of the script's frames.
    if level > 2 and position == stack[1] then break end
    stack[#stack + 1] = position
  end
  if type(problem) == 'table' then problem = rawget(problem, 'err') end
  if type(problem) ~= 'string' and type(problem) ~= 'number' then problem = 'unknown error' end
  return {problem .. '', VERSION, stack}
end)
