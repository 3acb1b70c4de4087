package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.values.Type;

/**
 * A returned value, or a value inside a returned table.
 *
 * @param at the node that a report on the value marks
 */
record ReplyPart(LuaNode at, Type type, ReplyPlace place) {}
