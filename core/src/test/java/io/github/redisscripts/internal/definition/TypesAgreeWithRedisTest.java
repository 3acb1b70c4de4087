package io.github.redisscripts.internal.definition;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.internal.check.Checked;
import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.check.Problem;
import io.github.redisscripts.internal.check.facts.TypedScript;
import io.github.redisscripts.internal.check.rules.Checks;
import io.github.redisscripts.internal.codec.arguments.Binder;
import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Expression.Operation;
import io.github.redisscripts.internal.lua.Expression.Parentheses;
import io.github.redisscripts.internal.lua.Expression.Vararg;
import io.github.redisscripts.internal.lua.Lua;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.values.Analysis;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import io.github.redisscripts.servers.RedisServer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.DefaultResourceLoader;
import redis.clients.jedis.Jedis;

/**
 * Runs generated scripts on Redis with a probe around every expression, and holds each value that a probe saw against
 * the type inferred for it. {@code -Dtypes.scripts} sets how many.
 */
class TypesAgreeWithRedisTest {

    private static final int SCRIPTS = Integer.getInteger("types.scripts", 500);

    private static final List<Class<? extends Expression>> PROBED =
            List.of(Name.class, Index.class, Call.class, Operation.class, Parentheses.class, Vararg.class);

    // The probe ends a script that loops or recurses for too long.
    private static final String HARNESS = """
            redis.call('DEL', KEYS[1], KEYS[2], KEYS[3])
            if ARGV[1] == 'READ' then
                redis.call('SET', KEYS[1], 5)
                redis.call('HSET', KEYS[2], 'a', 1, 'b', 'x')
                redis.call('ZADD', KEYS[3], 1.5, 'a')
            end
            local seen, known, fuel = {}, {}, 1500
            local function probe(id, ...)
                local value = ...
                local kind = type(value)
                fuel = fuel - 1
                if fuel < 0 or (kind == 'string' and #value > 500) then error('enough', 0) end
                local text = kind == 'number' and string.format('%%.17g', value) or kind == 'string' and value
                    or kind == 'boolean' and tostring(value) or ''
                local number = (kind == 'string' or kind == 'number') and tonumber(value)
                local digits = not number and 'none' or number %% 1 > 0 and 'fraction' or 'whole'
                local line = table.concat({id, select('#', ...), kind, digits, text}, ' ')
                if not known[line] then known[line] = true seen[#seen + 1] = line end
                return ...
            end
            local ended = pcall(function() %s end)
            return {ended and 1 or 0, seen}
            """;

    enum Mode {
        READ,
        WRITE
    }

    record Line(String sku, int quantity) {}

    @RedisScript(unchecked = "unused")
    interface Probed {
        @Key(name = "text", value = "types:text")
        @Key(name = "hash", value = "types:hash")
        @Key(name = "scores", value = "types:scores")
        @Script(source = "return ARGV.lines[1].sku")
        long run(
                @Arg Mode mode,
                @Arg int n,
                @Arg double rate,
                @Arg boolean force,
                @Arg Optional<String> name,
                @Arg Optional<Integer> last,
                @Arg List<Line> lines);
    }

    private static final List<Object[]> CALLS = List.of(
            new Object[] {Mode.READ, 0, 0.5, true, Optional.of("a"), Optional.of(2), List.of(new Line("s", 1))},
            new Object[] {Mode.WRITE, -1, 2.0, false, Optional.empty(), Optional.empty(), List.of()},
            new Object[] {Mode.READ, 1, 1.5, false, Optional.empty(), Optional.of(0), List.of()});

    private final Definition definition = new DefinitionReader(
                    new DefaultResourceLoader(),
                    "classpath:",
                    new StandardEnvironment(),
                    new AssumedConversions(),
                    false)
            .read(Probed.class, annotation -> DeploymentKind.STANDALONE, new ProblemReport())
            .get(0);

    private final Set<String> rules = new HashSet<>();
    private int values;
    private int valuesOfKnownType;
    private int failedRuns;

    @Test
    void anInferredTypeContainsEveryValueThatRedisComputes() throws Exception {
        try (Jedis redis = RedisServer.shared().connect()) {
            for (int seed = 0; seed < SCRIPTS; seed++) {
                check(new RunnableScripts(seed * 0x9E3779B97F4A7C15L).script(), redis);
            }
        }

        int runs = SCRIPTS * CALLS.size();
        System.out.printf(
                "%d values, %d of a known type; %d of %d runs failed%n", values, valuesOfKnownType, failedRuns, runs);
        // "Unknown" contains everything, and a script that fails at once shows nothing.
        assertThat(valuesOfKnownType).isGreaterThan(values * 2 / 3).isGreaterThan(runs * 30);
        assertThat(failedRuns).isBetween(runs / 20, runs / 2);
        assertThat(rules).contains("comparison", "always-true", "wrong-type", "lost-value");
    }

    private void check(String code, Jedis redis) throws Exception {
        LuaScript script = Lua.parse(code);
        TypedScript typed = TypedScript.of(definition.contract(), script);
        Analysis types = typed.types();
        for (Problem problem : Checks.run(
                definition.contract(), typed, definition.decoder(), Checked.context(DeploymentKind.CLUSTER, false))) {
            rules.add(problem.rule());
        }
        Map<Integer, Expression> probed = new HashMap<>();
        byte[] sent = withProbes(script, probed);
        for (Object[] parameters : CALLS) {
            Binder.Bound bound = definition.binder().bind(parameters);
            List<?> reply =
                    (List<?>) redis.eval(sent, bound.keyCount(), bound.values().toArray(byte[][]::new));
            failedRuns += reply.get(0).equals(0L) ? 1 : 0;
            for (Object line : (List<?>) reply.get(1)) {
                String[] seen = new String((byte[]) line, UTF_8).split(" ", 5);
                Expression node = probed.get(Integer.valueOf(seen[0]));
                Type type = types.of(node);
                boolean counted = seen[1].equals("1") || types.mayExpand(node);
                if (!counted || type.first(value -> contains(value, seen[2], seen[3], seen[4])) == null) {
                    fail(
                            "%s at offset %d is inferred as %s, but gave %s value: %s %s, with %s in%n%s",
                            code.substring(node.start(), node.end()),
                            node.start(),
                            type,
                            seen[1],
                            seen[2],
                            seen[4],
                            Arrays.toString(parameters),
                            code);
                }
                values++;
                valuesOfKnownType += type.has(ValueKind.UNKNOWN) ? 0 : 1;
            }
        }
    }

    private byte[] withProbes(LuaScript script, Map<Integer, Expression> probed) throws Exception {
        Edits probes = script.edit();
        for (Class<? extends Expression> kind : PROBED) {
            for (Expression node : script.all(kind)) {
                // A name works only on KEYS or ARGV itself.
                boolean named = node.parent() instanceof Index && (node.isGlobal("KEYS") || node.isGlobal("ARGV"));
                if (!node.isAssignedTo() && !named && !(node instanceof Name name && name.isDeclaration())) {
                    probed.put(node.id(), node);
                    probes.wrap(node, "probe(" + node.id() + ", ", ")");
                }
            }
        }
        LuaScript harness = Lua.parse(HARNESS.formatted(new String(probes.apply(), ISO_8859_1)));
        Edits names = harness.edit();
        NamedTables.rewrite(definition.contract(), harness, names);
        return names.apply();
    }

    private static boolean contains(Value value, String kind, String digits, String text) {
        if (value.is(ValueKind.UNKNOWN) || !value.kind().luaName().equals(kind)) {
            return value.is(ValueKind.UNKNOWN);
        }
        if (value.number() != null) {
            return text.matches("-?\\d.*") && value.number() == Double.parseDouble(text);
        }
        if (value.isConstant()) {
            return kind.equals("nil") || text.equals(kind.equals("string") ? value.string() : value.toString());
        }
        return switch (value.digits()) {
            case WHOLE -> digits.equals("whole");
            case NUMBER, FRACTION -> !digits.equals("none");
            case NONE -> digits.equals("none");
            case UNKNOWN -> true;
        };
    }
}
