-- Makes redis.replicate_commands() succeed, which scripts written for Redis before 5 start with.
-- luacheck: ignore redis
local redis = setmetatable({replicate_commands = function() return true end}, {__index = redis});
