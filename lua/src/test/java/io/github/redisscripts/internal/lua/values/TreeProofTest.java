package io.github.redisscripts.internal.lua.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.internal.lua.InvalidLuaException;
import io.github.redisscripts.internal.lua.Lua;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("compiler")
class TreeProofTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "return redis.call('HGETALL', KEYS[1])",
                "return {redis.call('GET', KEYS.key), {n = tonumber(ARGV.n), sku = ARGV.sku}}",
                "local t = {} t.self = t return 1",
                "local t = {} t.self = t return {#t, redis.call('TIME')}",
                "return RESULT.Found{text = redis.call('GET', KEYS.key), lines = ARGV.lines}",
                "local r = RESULT.Done{left = 2} r.left = r.left - 1 return r",
                "return cjson.decode(redis.call('GET', KEYS[1]))",
                "local both = redis.call('HMGET', KEYS[1], 'a', 'b') return {both[1], both[2]}",
                "local rows = {} for i, id in ipairs(redis.call('LRANGE', KEYS[1], 0, -1)) do rows[i] = {id = id} end return rows",
                "local rows = {} for _, line in ipairs(ARGV.lines) do table.insert(rows, {sku = line.sku}) end return rows",
                "local rows = {} for i = 1, 9 do local row = {} row.n = i rows[#rows + 1] = row end return {0, rows}",
                "local rows, add = {}, table.insert for i = 1, 9 do add(rows, redis.call('HGETALL', KEYS[i])) end return rows",
                "local rows = {} for i = 1, 9 do rows[i] = i if i == #ARGV then return {1, rows} end end return {0, rows}",
                "local r if ARGV[1] == 'a' then r = {1} else r = redis.call('TIME') end return r or {}",
                "local function all() return {1, {2}} end return all()",
                "local sums = {} for _, line in ipairs(ARGV.lines) do sums[line.sku] = 1 end return RESULT.Done{sku = ARGV.sku}",
                "return {0, unpack(ARGV)}"
            })
    void holdsForOrdinaryScripts(String lua) throws InvalidLuaException {
        assertThat(new TreeProof(Lua.parse(lua)).holds()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "local t = {} t.self = t return t",
                "local t = {} t[t] = 1 return t",
                "local a = {} local b = {a} a[1] = b return a",
                "local rows = {} for i = 1, 9 do rows[i] = {owner = rows} end return rows",
                "local rows = {} for i = 1, 9 do rows[i] = {previous = rows[i - 1]} end return rows",
                "local t = {} for i = 1, 9 do t = {t, t} end return t",
                "local a = {} local b = {a, a} return {b}",
                "local a = {} local b = a return {a, b}",
                "local a = {} return {a, a}",
                "local shared, rows = {}, {} for i = 1, 9 do rows[i] = shared end return rows",
                "local shared, rows = redis.call('TIME'), {} while #rows < 9 do table.insert(rows, shared) end return rows",
                "local shared, rows = {}, {} local function add() rows[#rows + 1] = shared end add() add() return rows",
                "local function link(a, b) a.next = b end local t = {} link(t, t) return t",
                "local doc = cjson.decode(ARGV[1]) doc.rows[1].parent = doc return doc",
                "local t = {} local function two() return 1, t end t.a, t.b = two() return t",
                "local t = {} local function two() return 1, t end table.insert(t, two()) return t",
                "local t = {} local function two() return 1, t end t[1] = {two()} return t",
                "local t = {} local function two() return 1, t end local _, u = two() t[1] = u return t",
                "local t = {1, {}} return {unpack(t)}",
                "local t = {} rawset(t, 1, t) return t",
                "local t = {} pcall(table.insert, t, t) return t",
                "local t = {} table[ARGV[1]](t, t) return t",
                "local t = {} for _, f in ipairs({table.insert}) do f(t, t) end return t",
                "local t = {} loadstring('local t = ... t[1] = t')(t) return t",
                "ARGV.lines[1].all = ARGV.lines return {ARGV.lines}",
                "ARGV.self = {ARGV} return ARGV",
                "local t = setmetatable({}, {__newindex = ARGV.lines}) t.all = ARGV.lines return {ARGV.lines}",
                "local t = {} if ARGV.deep then t.self = t end return t",
                "local t = {} if ARGV[7] == 'x' then t.self = t end return t"
            })
    void failsWhereATableMayBeInTwoPlaces(String lua) throws InvalidLuaException {
        assertThat(new TreeProof(Lua.parse(lua)).holds()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            true  | local t = {a = 1} t[1], t['k' .. #t] = t, t return t
            false | local t = {} t[t] = 1 return t
            false | return {[{}] = 1}
            false | local t = {} rawset(t, t, 1) return t
            false | local t = cjson.decode(ARGV[1]) t[t.owner] = 1 return t
            false | local t = cmsgpack.unpack(ARGV[1]) next(t).owner = t return t
            false | return loadstring(ARGV[1])()
            """)
    void showsWhetherAKeyMayBeATable(boolean proved, String lua) throws InvalidLuaException {
        assertThat(new TreeProof(Lua.parse(lua)).hasNoTableKeys()).isEqualTo(proved);
    }
}
