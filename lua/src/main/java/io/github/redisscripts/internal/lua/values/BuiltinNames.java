package io.github.redisscripts.internal.lua.values;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The names that Redis gives a script: those of any of Redis 6.2 to 8, Valkey and Dragonfly. */
public final class BuiltinNames {

    private static final Set<String> GLOBALS = words("KEYS ARGV redis server dragonfly cjson cmsgpack struct bit"
            + " string table math coroutine os debug _G _VERSION __redis__err__handler __server__err__handler"
            + " assert collectgarbage error gcinfo getfenv getmetatable ipairs load loadstring newproxy next"
            + " pairs pcall rawequal rawget rawset select setfenv setmetatable tonumber tostring type unpack xpcall");

    private static final Map<String, Set<String>> MEMBERS = Map.of(
            "redis",
            words("call pcall error_reply status_reply sha1hex log setresp set_repl replicate_commands breakpoint debug"
                    + " acl_check_cmd register_function acall apcall LOG_DEBUG LOG_VERBOSE LOG_NOTICE LOG_WARNING"
                    + " REPL_NONE REPL_AOF REPL_SLAVE REPL_REPLICA REPL_ALL REDIS_VERSION REDIS_VERSION_NUM"
                    + " SERVER_NAME VALKEY_VERSION VALKEY_VERSION_NUM"),
            "string",
            words("byte char dump find format gfind gmatch gsub len lower match rep reverse sub upper"),
            "table",
            words("concat foreach foreachi getn insert maxn remove setn sort"),
            "math",
            words("abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log log10 max min mod"
                    + " modf pi pow rad random randomseed sin sinh sqrt tan tanh"),
            "os",
            words("clock"),
            "bit",
            words("arshift band bnot bor bswap bxor lshift rol ror rshift tobit tohex"),
            "struct",
            words("pack size unpack"),
            "cjson",
            words("decode encode null new decode_array_with_array_mt decode_invalid_numbers decode_max_depth"
                    + " encode_invalid_numbers encode_keep_buffer encode_max_depth encode_number_precision"
                    + " encode_sparse_array _NAME _VERSION"),
            "cmsgpack",
            words("pack unpack unpack_limit unpack_one _COPYRIGHT _DESCRIPTION _NAME _VERSION"));

    private BuiltinNames() {}

    static Set<String> words(String words) {
        return Collections.unmodifiableSet(new LinkedHashSet<>(List.of(words.split(" ", -1))));
    }

    public static Set<String> globals() {
        return GLOBALS;
    }

    /** The names in a library such as {@code math}; empty for any other name. */
    public static Set<String> members(String library) {
        return MEMBERS.getOrDefault(library, Set.of());
    }

    static boolean isLibrary(String name) {
        return MEMBERS.containsKey(name);
    }
}
