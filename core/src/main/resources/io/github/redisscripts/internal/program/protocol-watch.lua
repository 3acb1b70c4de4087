-- Notes the protocol under which the script ends. Each mention of redis.setresp in the script goes through __setresp.
-- luacheck: globals __setresp, read globals RESP3_NOTE, ignore protocol
local protocol = ''
function __setresp(set)
  return function(...)
    set(...)
    protocol = tonumber((...)) == 3 and RESP3_NOTE or ''
  end
end
