-- A function whose first argument is a string, and whose errors must pass unchanged: they have no position, or come
-- from a metamethod of the script.
-- luacheck: globals writers, read globals __texts FUNCTION
writers[FUNCTION] = function(...) return FUNCTION(__texts(1, ...)) end
