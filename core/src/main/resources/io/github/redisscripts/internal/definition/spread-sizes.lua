-- With several spreads, the last argument lists their sizes. Each call of size() gives the next.
-- luacheck: ignore size
local size = string.gmatch(table.remove(ARGV), '%d+')
