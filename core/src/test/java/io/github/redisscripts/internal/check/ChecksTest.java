package io.github.redisscripts.internal.check;

import static io.github.redisscripts.internal.check.DeploymentKind.STANDALONE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.internal.check.facts.TypedScript;
import io.github.redisscripts.internal.contract.ContractReader;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.InvalidLuaException;
import io.github.redisscripts.internal.lua.Lua;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.ScriptGenerator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.FileSystemResource;

@Tag("compiler")
class ChecksTest {

    @Test
    void allProblemsAreReportedEachInItsOwnFile(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("stock.lua"), """
                local function stock()
                \treturn tonumber(redis.call('GET', KEY[1]) or '0')
                end
                """);
        Path file = Files.writeString(folder.resolve("buy.lua"), """
                --- @include "stock"
                local wanted = tonumber(ARGV.quantity)
                if stock() < wanted then return {201, stock()} end
                redis.call('SADD', KEYS.buyers, '买家:' .. ARGV.usr)
                redis.call('HSET', KEYS.stock, '%s', ARGV[3], '%s')
                return {0}
                """.formatted("a".repeat(150), "b".repeat(150)));
        LuaScript script = LuaScript.read(new FileSystemResource(file), "scripts/sale/buy.lua");

        Golden.assertMatches(
                "several-problems", Checked.run(Checked.contract(Signatures.class, "buy"), script, STANDALONE, false));
    }

    @Test
    void eachKindOfFaultHasItsOwnRemedy() throws Exception {
        List<Problem> problems = new ArrayList<>();
        for (String line : """
                spread return {KEYS[0], ARGV.user, ARGV.tags}
                plain local args = ARGV return {KEYS.other, args.user, ARGV[2]}
                keyless if true then local a = 1 end return a
                keyless local reply = redis.call('GET', 'a') return reply == nil
                create return redis.call('GET', 'a') and 'DONE' or {0}
                restock return redis.call('GET', KEYS[1]) and {300} or 0
                list return redis.call('GET', 'a') and {1, nil, 2} or 1.5
                run return -1
                peek return tonumber(KEYS[1])
                misspeltRule return 1
                count redis.call('INCR', 'a')
                count if redis.call('GET', 'a') == 0 or redis.call('EXISTS', 'a') == '1' then return 1 end
                count return redis.call('TYPE', 'a') == 'hash' and 1 or redis.call('EXISTS', 'a') == true and 2 or 3
                count return redis.call('HGETALL', 'a') and redis.pcall('INCR', 'a') and 1 or 0
                count return math.flor(table.unpack(redis.call('TIME'), 1))
                count redis.call('SET', 'a', 1, 'EX', 60, 'KEEPTTL') return redis.call('ZCOUNT', 'b', '+inf', 0)
                count local function put(v) return redis.call('LPUSH', 'a', v) end return put(1) + put({})
                count function table.size() end return bit.band(redis.call('INCR', 'a'), 0xffffffffffff)
                count redis.call('SET', 'a', true, 'PXX', 5) redis.call('MULTI') return 1, 2
                count return redis.call('HMGET', 'a', 'b') + redis.call('LRANGE', 'b', 0, 1)[0]
                typed return {KEYS.k, ARGV.force == 'true', ARGV.mode == 'write', ARGV.n > 0, not ARGV.id == ARGV.rate}
                optional return {KEYS.k, ARGV.name or 'x', ARGV.n ~= 0, ARGV.last + 1}
                timed return {redis.call('EXPIRE', KEYS.k, ARGV.at), ARGV.now + ARGV.seconds, ARGV.millis}
                cart redis.call('HSET', KEYS.stocks[1], ARGV.lines[1].skew, ARGV.line) return 1
                """.lines().toList()) {
            String[] fields = line.split(" ", 2);
            problems.addAll(Checked.problems(fields[0], STANDALONE, fields[1]));
        }

        Golden.assertMatches("remedies", problems);
    }

    @Test
    void uncheckedSwitchesOffOnlyTheRulesItNames() throws Exception {
        assertThat(Checked.problems("lenient", STANDALONE, "total = ARGV[1] + 1 return 1"))
                .extracting(Problem::rule)
                .containsExactly("arity");
    }

    @Test
    void warningsCanBeErrors() throws Exception {
        MethodContract peek = Checked.contract(Signatures.class, "peek");

        assertThat(Checked.run(peek, Lua.parse("return 1"), STANDALONE, false))
                .extracting(Problem::level)
                .containsExactly(Problem.Level.WARNING);
        assertThat(Checked.run(peek, Lua.parse("return 1"), STANDALONE, true))
                .extracting(Problem::level)
                .containsExactly(Problem.Level.ERROR);
    }

    @Test
    void anyScriptThatCompilesCanBeChecked() {
        List<MethodContract> contracts = ContractReader.scriptMethods(Signatures.class).stream()
                .map(method -> Checked.contract(Signatures.class, method.getName()))
                .toList();
        Set<String> rules = new HashSet<>();
        for (int seed = 0; seed < 3_000; seed++) {
            byte[] code =
                    new ScriptGenerator(seed * 0x9E3779B97F4A7C15L).script().getBytes(ISO_8859_1);
            try {
                DeploymentKind target = List.of(DeploymentKind.values()).get(seed % 3);
                for (Problem problem :
                        Checked.run(contracts.get(seed / 3 % contracts.size()), Lua.parse(code), target, false)) {
                    assertThat(problem.report())
                            .contains(
                                    "[" + problem.rule() + "]",
                                    problem.message().lines().findFirst().orElseThrow());
                    rules.add(problem.rule());
                }
            } catch (InvalidLuaException ex) {
                rules.add(ex.rule());
            }
        }

        assertThat(rules).hasSizeGreaterThan(12);
    }

    @ParameterizedTest
    @ValueSource(strings = {" + ARGV[1]", " or ARGV[2]", " and KEYS[1]", " == nil", ".a", "()", ":a()"})
    void aLongChainOverflowsNoStack(String link) throws Exception {
        assertThat(Checked.problems("plain", STANDALONE, "return ARGV[9] + missing" + link.repeat(30_000)))
                .extracting(Problem::rule)
                .contains("global");
    }

    @Test
    void thousandsOfFaultsOnOneLineGiveAShortReport() throws Exception {
        StringBuilder code = new StringBuilder();
        for (int i = 0; code.length() < 100_000; i++) {
            code.append("g%d = ARGV[%d] + 1 redis.call('NO%d') ".formatted(i, i + 9, i));
        }

        List<Problem> problems = Checked.problems("keyless", STANDALONE, code + "return 1");

        assertThat(problems).extracting(Problem::rule).containsOnly("arity", "global", "unknown-command");
        assertThat(problems)
                .hasSize(33)
                .allSatisfy(problem -> assertThat(problem.report()).hasSizeLessThan(600));
        assertThat(problems.get(10).message())
                .isEqualTo("test.lua has more errors of this rule. Only the first 10 are shown.");
    }

    @Test
    void anErrorIsReportedAfterAnyNumberOfWarnings() throws Exception {
        String code = "redis.newer%d() "
                        .repeat(30)
                        .formatted(IntStream.range(0, 30).boxed().toArray()) + "return math.flor(1)";

        assertThat(Checked.problems("keyless", STANDALONE, code))
                .filteredOn(problem -> problem.level() == Problem.Level.ERROR)
                .extracting(Problem::message)
                .containsExactly("There is no math.flor. Did you mean math.floor?");
    }

    /**
     * Each link, with # for its number and @ for the one before, would recurse or double the work if it were followed.
     */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "M.f# = function(x) return M.f@(x) end",
                "M.f# = function(x) return M.f@({x}), M.f@(x) end",
                "M.f# = {M.f@, M.f@}",
                "do local inner = M.f@ M.f# = function() while inner() do for _ = 1, 2 do inner = M.f@ end end end end"
            })
    void aLongChainOfFunctionsOrTablesIsChecked(String link) throws Exception {
        StringBuilder code = new StringBuilder("local M = {f0 = function() return ARGV[9] + 1 end}\n");
        for (int i = 1; i <= 3_000; i++) {
            code.append(link.replace("#", "" + i).replace("@", "" + (i - 1))).append('\n');
        }

        assertThat(Checked.problems("keyless", STANDALONE, code + "pcall(M.f3000) return {M.f3000}"))
                .extracting(Problem::rule)
                .containsExactly("arity");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            return redis.call('GET', KEYS[1])                                              | true
            return 1                                                                       | true
            local function run(...) return redis.call(...) end return run('GET', KEYS[1])  | true
            return redis.call(ARGV.user == '' and 'LLEN' or 'ZCARD', KEYS[1])              | true
            return {pcall(redis.call, 'HGETALL', KEYS[1])}                                 | true
            local function unused() redis.call('DEL', KEYS[1]) end return 1                | true
            return redis.call('INCR', KEYS[1])                                             | false
            return redis.call('HEXPIRE', KEYS[1], 1, 'FIELDS', 1, 'a')                     | false
            return redis.call('PUBLISH', 'channel', 1)                                     | false
            return redis.call('JSON.GET', KEYS[1])                                         | false
            return redis.call(ARGV.user, KEYS[1])                                          | false
            return redis.call(unpack(ARGV))                                                | false
            return redis.call('XGROUP', ARGV.user, KEYS[1])                                | false
            return redis.call(ARGV.user == '' and 'LLEN' or 'DEL', KEYS[1])                | false
            return {pcall(redis.pcall, 'DEL', KEYS[1])}                                    | false
            return string.gsub('DEL k', '(.*) (.*)', redis.call)                           | false
            table.sort({1, 2}, function() local run = redis.call run('DE' .. 'L', 'k') end) | false
            return redis[ARGV.user]('DEL', KEYS[1])                                        | false
            for _, run in pairs(redis) do pcall(run, 'DEL', KEYS[1]) end                   | false
            local ops = {a = function() _G.redis.call('DEL', 'k') end} ops[ARGV.user]()    | false
            local ops = {a = function() redis.call('DEL', 'k') end} ops[ARGV.user]()       | false
            return loadstring(ARGV.user)()                                                 | false
            return _G.redis.call('DEL', KEYS[1])                                           | false
            """)
    void aScriptWritesNothingOnlyIfEachCommandIsKnownToRead(String code, boolean proved) throws Exception {
        TypedScript script = TypedScript.of(Checked.contract(Signatures.class, "plain"), Lua.parse(code));

        assertThat(script.writesNothing()).isEqualTo(proved);
    }
}
