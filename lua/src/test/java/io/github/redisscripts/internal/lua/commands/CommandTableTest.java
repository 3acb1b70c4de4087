package io.github.redisscripts.internal.lua.commands;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.servers.RedisServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.SafeEncoder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Compares the table with what a server says of its commands, and with what it does when a script calls them. */
@Tag("not-boot3")
@Tag("compiler")
class CommandTableTest {

    /** Runs ARGV[3...] in protocol ARGV[1], on full keys if ARGV[2] says so. Describes the reply as Lua sees it. */
    private static final String PROBE = """
            redis.call('FLUSHALL')
            if ARGV[2] == 'true' then %s end
            local function describe(value)
              if type(value) == 'string' then return tonumber(value) and 'decimal' or 'text' end
              if type(value) == 'number' or type(value) == 'boolean' then return value end
              if type(value) ~= 'table' then return type(value) end
              local field = value.err and 'err' or next(value)
              if type(field) == 'string' then return {[field] = value.ok or value.err or true} end
              local elements = {}
              for i = 1, table.maxn(value) do elements[i] = describe(value[i]) end
              return {elements = elements}
            end
            redis.setresp(tonumber(ARGV[1]))
            local reply = redis.pcall(unpack(ARGV, 3))
            redis.setresp(2)
            local key = ARGV[4] or ''
            return cjson.encode({reply = describe(reply), ttl = redis.call('PTTL', key), type = redis.call('TYPE', key).ok})
            """.formatted(SampleCalls.FILL);

    /** Never valid as sampled: they need a dump, another eviction policy or a vector set. */
    private static final Set<String> NOT_SAMPLED = Set.of("RESTORE", "RESTORE-ASKING", "OBJECT FREQ", "VDIM");

    private static final Pattern BAD_VALUE =
            Pattern.compile("WRONGTYPE|GROUP No|BUSYGROUP|out of range|must be|should be|can't be|no such key"
                    + "|the same$|decode|ID specified|smaller than|does not exist|appendonly|auto-generated ID");

    /** Calls that only some servers refuse. The table must accept them. */
    private static final Pattern SERVERS_DIFFER =
            Pattern.compile("SET(?=.* IF)(?=.* [NX]X).*|HP?EXPIRE(?=.* XX)(?=.* [GL]T).*");

    private record Run(List<String> words, Invocation invocation, int protocol, JsonNode outcome) {
        boolean succeeded() {
            return !outcome.get("reply").has("err");
        }

        @Override
        public String toString() {
            return words + " in RESP" + protocol + " gave " + outcome;
        }
    }

    private static RedisServer server;
    private static Jedis redis;
    private static String probe;

    /** Each command's entry in the reply to COMMAND. */
    private static final Map<String, List<?>> reported = new TreeMap<>();

    private static final List<CommandSpec> sampled = new ArrayList<>();
    private static final List<Run> successes = new ArrayList<>();
    private static final List<Run> failures = new ArrayList<>();

    @BeforeAll
    static void runSampleCalls() {
        server = RedisServer.start();
        redis = server.connect();
        probe = redis.scriptLoad(PROBE);
        collect(command());
        SampleCalls samples = new SampleCalls();
        for (String name : Commands.names()) {
            CommandSpec command = Commands.find(name);
            List<?> entry = reported.getOrDefault(name, reported.get(name.split(" ", 2)[0]));
            boolean typed = !(command.variants().get(0).resp2() instanceof ReplyType.Any);
            if (entry != null && typed && !flags(entry).contains("noscript") && !NOT_SAMPLED.contains(name)) {
                sampled.add(command);
                Set<List<String>> calls = new LinkedHashSet<>();
                // Few random choices of their options are valid together.
                int attempts = name.matches("GEOSEARCH.*|ZRANGE(STORE)?|XADD|XTRIM|XREADGROUP") ? 900 : 100;
                IntStream.range(0, attempts).forEach(i -> calls.add(samples.next(command)));
                if (name.matches("GEO(SEARCH|RADIUS).*|HP?EXPIRE(AT)?|H[GS]ETEX")) {
                    calls.addAll(withoutConflict(
                            Stream.generate(() -> samples.next(command)).limit(attempts * 6L)));
                }
                calls.forEach(CommandTableTest::runInEveryState);
            }
        }
        // A sample has at most three options, and ANY needs four here.
        for (String search : List.of("GEOSEARCH zset", "GEOSEARCHSTORE zset zset")) {
            runInEveryState(List.of((search + " FROMMEMBER a BYRADIUS 1 KM COUNT 1 ANY").split(" ")));
        }
    }

    /** Keeps one call for each sequence of different options that the table allows together. */
    private static List<List<String>> withoutConflict(Stream<List<String>> calls) {
        Set<List<String>> seen = new HashSet<>();
        return calls.filter(call -> {
                    Invocation invocation = read(call);
                    List<String> options = optionsOf(call, invocation);
                    return invocation.conflict() == null
                            && Set.copyOf(options).size() == options.size()
                            && seen.add(options);
                })
                .toList();
    }

    private static void runInEveryState(List<String> call) {
        Run onFullKeys = run(call, 2, true);
        if (onFullKeys.succeeded()) {
            successes.add(onFullKeys);
            successes.add(run(call, 3, true));
        } else {
            failures.add(onFullKeys);
        }
        Run onNoKeys = run(call, 2, false);
        if (onNoKeys.succeeded()) {
            successes.add(onNoKeys);
            successes.add(run(call, 3, false));
        }
    }

    @AfterAll
    static void stop() {
        redis.close();
        server.close();
    }

    @Test
    void everyCommandOfTheServerHasItsArityAndFlags() {
        RedisServer.assumeRedis7("COMMAND with subcommands");
        assertThat(reported.keySet()).hasSizeGreaterThan(350).allSatisfy(name -> {
            List<?> entry = reported.get(name);
            CommandSpec command = read(List.of(name.split(" "))).command();
            long arity = (Long) entry.get(1);
            assertThat((long) command.minimumWords()).as(name).isLessThanOrEqualTo(Math.abs(arity));
            if (sampled.contains(command)) {
                assertThat(command.hasFixedLength()).as(name).isEqualTo(arity > 0 && !gainedOptions(name));
            }
            if (!command.isContainer() && !command.blocking()) {
                assertThat(command.noScript()).as(name).isEqualTo(flags(entry).contains("noscript"));
            }
            if (!flags(entry).contains("noscript")) {
                assertThat(command.writes()).as(name).isEqualTo(flags(entry).contains("write"));
                assertThat(command.blocking()).as(name).isEqualTo(flags(entry).contains("blocking"));
            }
            if (flags(entry).contains("write") || flags(entry).contains("may_replicate")) {
                assertThat(command.onlyReads()).as(name).isFalse();
            }
        });
    }

    private static boolean gainedOptions(String name) {
        return Set.of("MOVE", "ZRANK", "ZREVRANK").contains(name);
    }

    @Test
    void everyReplyHasTheTypeInTheTable() {
        assertThat(successes).hasSizeGreaterThan(5_000);
        assertThat(successes.stream().filter(run -> {
                    Invocation call = run.invocation();
                    ReplyType type = run.protocol() == 2 ? call.reply() : call.replyInResp3();
                    return call.mismatch() != null || !holds(type, run.outcome().get("reply"), run.protocol());
                }))
                .isEmpty();
    }

    @Test
    void everyDocumentedOptionWasInACallThatSucceeded() {
        RedisServer.assumeRedis7("COMMAND DOCS");
        Set<String> unused = new TreeSet<>();
        for (CommandSpec command : sampled) {
            unused.add(command + " " + command.name().split(" ", 2)[0]);
            addOptions(command + " ", command("DOCS", command.name().replace(' ', '|')), unused);
        }
        successes.forEach(run ->
                run.words().forEach(word -> unused.remove(run.invocation().command() + " " + word)));

        // A script may not wait, and the table takes $ as a stream id.
        assertThat(unused).isSubsetOf("XREAD BLOCK", "XREADGROUP BLOCK", "XGROUP CREATE $", "XGROUP SETID $");
    }

    @Test
    void keysStandWhereTheServerFindsThem() {
        RedisServer.assumeRedis7("COMMAND GETKEYS for every command");
        for (Run run : successes) {
            // The server reports a repeated STORE only once, misses PFMERGE's only key, and counts a shard channel.
            if (run.protocol() == 2 && !run.words().get(0).matches("SORT|GEORADIUS(BYMEMBER)?|PFMERGE|SPUBLISH")) {
                assertThat(run.invocation().keys().stream().map(run.words()::get))
                        .as("%s", run)
                        .containsExactlyInAnyOrderElementsOf(keysOf(run.words()));
            }
        }
    }

    @Test
    void keysHaveTheTypeInTheTable() {
        assertThat(successes)
                .filteredOn(run -> run.invocation().operand(1).keyType() != null)
                .isNotEmpty()
                .allMatch(run -> Set.of("none", run.invocation().operand(1).keyType())
                        .contains(run.outcome().get("type").asString()));
    }

    @Test
    void everyExpiryHasTheUnitInTheTable() {
        List<Run> expiring = successes.stream()
                .filter(run -> run.words().get(0).matches("P?EXPIRE(AT)?|P?SETEX|SET|GETEX"))
                .filter(run -> run.outcome().get("ttl").asLong() != -1)
                .toList();

        assertThat(expiring)
                .filteredOn(run -> run.outcome().get("ttl").asLong() >= 0)
                .hasSizeGreaterThan(50)
                .allMatch(run -> Math.abs(run.outcome().get("ttl").asLong() - SampleCalls.EXPIRY_MILLIS) < 300_000);
        // An instant in too small a unit lies in the past, and would delete the key.
        assertThat(List.of("EXPIREAT", "PEXPIREAT"))
                .allMatch(name -> expiring.stream()
                        .anyMatch(run -> run.words().get(0).equals(name)
                                && run.outcome().get("ttl").asLong() > 0));
    }

    @Test
    void aCallThatTheTableRefusesFailsOnTheServer() {
        SampleCalls samples = new SampleCalls();
        List<Run> refused = new ArrayList<>();
        for (Run valid : successes) {
            List<String> damaged = samples.damage(valid.invocation().command(), valid.words());
            Mismatch mismatch = read(damaged).mismatch();
            if (mismatch != null && mismatch.kind() != Mismatch.Kind.UNKNOWN_OPTION && !skipsArguments(damaged)) {
                refused.add(run(damaged, 2, true));
            }
        }

        assertThat(refused).hasSizeGreaterThan(2_000).filteredOn(Run::succeeded).isEmpty();
    }

    @Test
    void theTableAcceptsAnOptionWhereverTheServerDoes() {
        SampleCalls samples = new SampleCalls();
        List<Run> doubted = successes.stream()
                .map(valid -> samples.withOptionAnywhere(valid.invocation().command(), valid.words()))
                .distinct()
                .filter(call -> read(call).mismatch() != null && !skipsArguments(call))
                .map(call -> run(call, 2, true))
                .toList();

        assertThat(doubted).hasSizeGreaterThan(1_000).filteredOn(Run::succeeded).isEmpty();
    }

    @Test
    void aCallWithOptionsInConflictFailsOnTheServer() {
        assertThat(successes)
                .filteredOn(run -> has(run, Conflict.Effect.REFUSED))
                .isEmpty();
        assertThat(failures.stream()
                        .filter(run -> has(run, Conflict.Effect.REFUSED))
                        .map(run -> run.words().get(0))
                        .distinct())
                .contains(
                        "SET",
                        "GETEX",
                        "EXPIRE",
                        "ZADD",
                        "ZRANGE",
                        "ZRANGESTORE",
                        "GEOADD",
                        "GEOSEARCH",
                        "XADD",
                        "XTRIM",
                        "XREADGROUP",
                        "BITOP");
    }

    @Test
    void theTableKnowsEachConflictThatTheServerRefuses() {
        RedisServer.assumeRedis7("the options of Redis 7");
        Set<String> known = new HashSet<>();
        successes.forEach(run ->
                optionsOf(run).forEach(option -> known.add(run.words().get(0) + option)));

        // Left out are options that the server lacks, those given twice, and errors about values and data.
        // The commands that are named word those as syntax errors too.
        assertThat(failures)
                .filteredOn(run -> !run.words().get(0).matches("BITCOUNT|[HSZ]?SCAN|MEMORY"))
                .filteredOn(run ->
                        !SERVERS_DIFFER.matcher(String.join(" ", run.words())).matches())
                .filteredOn(run -> optionsOf(run).stream()
                        .allMatch(option -> known.contains(run.words().get(0) + option)))
                .filteredOn(run ->
                        Set.copyOf(optionsOf(run)).size() == optionsOf(run).size())
                .filteredOn(run -> !BAD_VALUE
                        .matcher(run.outcome().get("reply").get("err").asString())
                        .find())
                .hasSizeGreaterThan(500)
                .filteredOn(run -> !has(run, Conflict.Effect.REFUSED))
                .isEmpty();
    }

    @Test
    void aRangeThatIsSaidToBeEmptyIs() {
        List<Run> empty = successes.stream()
                .filter(run -> has(run, Conflict.Effect.EMPTY))
                .toList();

        assertThat(empty.stream().map(run -> run.words().get(0)).distinct())
                .contains(
                        "ZRANGE",
                        "ZCOUNT",
                        "ZRANGEBYSCORE",
                        "ZREVRANGEBYSCORE",
                        "ZREVRANGEBYLEX",
                        "LRANGE",
                        "XRANGE",
                        "XREVRANGE");
        assertThat(empty)
                .allMatch(
                        run -> run.outcome().get("reply").toString().matches("0|false|\"nil\"|\\{\"elements\":\\{}}"));
    }

    private static boolean has(Run run, Conflict.Effect effect) {
        Conflict conflict = run.invocation().conflict();
        return conflict != null && conflict.effect() == effect;
    }

    private static List<String> optionsOf(Run run) {
        return optionsOf(run.words(), run.invocation());
    }

    private static List<String> optionsOf(List<String> words, Invocation invocation) {
        return IntStream.range(0, words.size())
                .filter(position -> invocation.operand(position) == Operand.OPTION)
                .mapToObj(words::get)
                .toList();
    }

    /** Redis does not read an expiry that a second one replaces, nor the last arguments of these calls. */
    private static boolean skipsArguments(List<String> call) {
        return call.stream().filter(word -> word.matches("[EP]X(AT)?")).count() > 1
                || call.get(0).matches("XPENDING|GEORADIUSBYMEMBER(_RO)?")
                || (call.get(0).equals("DELEX") && call.contains("absent"))
                || (call.get(0).equals("HSETEX") && (call.contains("NX") || call.contains("XX")));
    }

    @Test
    void aReadOnlyScriptIsRefusedExactlyWhatWritesOrReplicates() {
        RedisServer.assumeRedis7("EVAL_RO");
        Map<CommandSpec, List<String>> calls = new HashMap<>();
        successes.forEach(run -> calls.put(run.invocation().command(), run.words()));

        assertThat(calls).isNotEmpty().allSatisfy((command, words) -> {
            Object error = redis.evalReadonly(
                    "local r = redis.pcall(unpack(ARGV)) return type(r) == 'table' and r.err or ''", List.of(), words);
            assertThat(error.toString().contains("read-only"))
                    .as(command.name())
                    .isEqualTo(command.writes() || command.mayReplicate());
        });
    }

    private static boolean holds(ReplyType type, JsonNode value, int protocol) {
        if (type instanceof ReplyType.OneOf union) {
            return union.choices().stream().anyMatch(choice -> holds(choice, value, protocol));
        } else if (type instanceof ReplyType.Int range) {
            return value.isNumber() && value.asDouble() >= range.min() && value.asDouble() <= range.max();
        } else if (type instanceof ReplyType.Text text) {
            return value.isString() && value.asString().matches(text.numeric() ? "decimal" : "decimal|text");
        } else if (type instanceof ReplyType.Status status) {
            return value.has("ok")
                    && (status.values().isEmpty()
                            || status.values().contains(value.get("ok").asString()));
        } else if (type instanceof ReplyType.Missing) {
            return value.toString().equals(protocol == 2 ? "false" : "\"nil\"");
        } else if (type instanceof ReplyType.Wrapped wrapped) {
            return value.has(wrapped.field());
        }
        return type instanceof ReplyType.Any
                || (value.has("elements") && holdsElements(type, value.get("elements"), protocol));
    }

    private static boolean holdsElements(ReplyType type, JsonNode array, int protocol) {
        if (type instanceof ReplyType.Tuple tuple) {
            // In RESP3 a missing value is nil, so Lua's array ends before the last ones.
            return array.size() <= tuple.elements().size()
                    && IntStream.range(0, tuple.elements().size())
                            .allMatch(i -> i < array.size()
                                    ? holds(tuple.elements().get(i), array.get(i), protocol)
                                    : holds(
                                            tuple.elements().get(i),
                                            JsonMapper.shared().valueToTree("nil"),
                                            protocol));
        }
        IntStream indexes = IntStream.range(0, array.size());
        if (type instanceof ReplyType.Pairs pairs) {
            return array.size() % 2 == 0
                    && indexes.allMatch(i -> holds(i % 2 == 0 ? pairs.name() : pairs.value(), array.get(i), protocol));
        }
        return indexes.allMatch(i -> holds(((ReplyType.Array) type).element(), array.get(i), protocol));
    }

    private static Run run(List<String> words, int protocol, boolean fullKeys) {
        List<String> arguments = new ArrayList<>(List.of(String.valueOf(protocol), String.valueOf(fullKeys)));
        arguments.addAll(words);
        String outcome = (String) redis.evalsha(probe, List.of(), arguments);
        return new Run(words, read(words), protocol, JsonMapper.shared().readTree(outcome));
    }

    private static Invocation read(List<String> words) {
        Invocation invocation = Commands.read(words.stream().map(Word::of).toList(), false);
        assertThat(invocation).as("the table's entry for %s", words).isNotNull();
        return invocation;
    }

    private static List<String> keysOf(List<String> words) {
        List<String> arguments = new ArrayList<>(List.of("GETKEYS"));
        arguments.addAll(words);
        try {
            return command(arguments.toArray(String[]::new)).stream()
                    .map(Object::toString)
                    .toList();
        } catch (JedisDataException noKeys) {
            return List.of();
        }
    }

    private static List<?> command(String... arguments) {
        return (List<?>) SafeEncoder.encodeObject(redis.sendCommand(Protocol.Command.COMMAND, arguments));
    }

    private static void collect(List<?> entries) {
        for (Object element : entries) {
            List<?> entry = (List<?>) element;
            reported.put(entry.get(0).toString().toUpperCase(Locale.ROOT).replace('|', ' '), entry);
            if (entry.size() > 9) {
                collect((List<?>) entry.get(9));
            }
        }
    }

    private static List<?> flags(List<?> entry) {
        return (List<?>) entry.get(2);
    }

    private static void addOptions(String prefix, List<?> documentation, Set<String> options) {
        for (int i = 0; i < documentation.size(); i++) {
            if (documentation.get(i) instanceof List<?> nested) {
                addOptions(prefix, nested, options);
            } else if (i % 2 == 0 && "token".equals(documentation.get(i))) {
                options.add(prefix + documentation.get(i + 1).toString().toUpperCase(Locale.ROOT));
            }
        }
    }
}
