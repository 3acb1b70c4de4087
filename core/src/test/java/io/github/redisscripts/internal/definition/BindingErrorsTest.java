package io.github.redisscripts.internal.definition;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.Unit;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.factory.RedisScriptFactory.Target;
import io.github.redisscripts.servers.RedisServer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Wrong declarations of records, spreads, shared keys and guarantees. One start reports them all. */
class BindingErrorsTest {

    record Line(String sku, int quantity) {}

    record Tree(String name, List<Tree> children) {}

    record Lease(String owner, Duration length) {}

    record Job(Thread worker) {}

    @RedisScript(unchecked = "unused")
    @Key(name = "stock", value = "stock:<sku>")
    interface Wrong {
        @Script("ok")
        void recursive(@Arg Tree tree);

        @Script(source = "return redis.call('SET', KEYS[1], ARGV.line)")
        void forgottenJson(@Key String key, @Arg Line line);

        @Script("ok")
        void componentWithoutUnit(@Arg Lease lease);

        @Script("ok")
        void componentWithoutTextForm(@Arg List<Job> jobs);

        @Script("ok")
        void twoUnits(@Arg(unit = ChronoUnit.SECONDS) @Unit(ChronoUnit.MILLIS) Duration ttl);

        @Script("ok")
        void nestedByPosition(@Arg List<List<String>> rows);

        @Script(source = "return #ARGV.ids + ARGV[2]")
        void movedPosition(@Arg List<String> ids, @Arg int limit);

        @Script(source = "return redis.call('DEL', KEYS.stock, unpack(KEYS))")
        void loopOverSharedKey(String sku, @Key List<String> keys);

        @Script(source = "return KEYS.stock")
        void lacksParameter(@Arg String id);

        @Script("ok")
        void sharedKeyUnread(String sku);

        @Script("ok")
        void sameName(@Arg("x") Line line, @Arg("x") List<String> more);

        @Script("ok")
        @Key("#{@tenant.get()}:stock")
        void spel();

        @Script("ok")
        @Key("app:#{tenant}:stock")
        void spelBean();

        @Script("ok")
        @Key("<a><b>")
        void noSeparator(String a, String b);

        @Script(value = "ok", exactlyOnce = true)
        void keyless();

        @Script("ok")
        void onlySpread(@RequestId(value = "onlySpread", key = "keys") UUID id, @Key List<String> keys);

        @Script("ok")
        void twoIds(@RequestId("twoIds") UUID a, @RequestId UUID b, @Key String key);

        @Script(value = "ok", readOnly = true)
        void readOnlyId(@RequestId("readOnlyId") UUID id, @Key String key);

        @Script(value = "ok", exactlyOnce = true, idempotent = true)
        void idempotentOnce(@Key String key);

        @Script("ok")
        void badKeep(@RequestId(value = "badKeep", keep = "a day") UUID id, @Key String key);

        @Script("ok")
        void keepWithoutUnit(@RequestId(value = "keepWithoutUnit", keep = "24") UUID id, @Key String key);

        @Script("ok")
        void emptyKeep(@RequestId(value = "emptyKeep", keep = "${no.such.keep:}") UUID id, @Key String key);

        @Script("ok")
        void fractionalId(@RequestId(value = "fractionalId", key = "key") double id, @Key String key);

        @Script("ok")
        void optionalId(@RequestId(value = "optionalId", key = "key") Optional<String> id, @Key String key);

        @Script("ok")
        void nullableId(@RequestId(value = "nullableId", key = "key") @Nullable String id, @Key String key);

        @Script(source = "#!lua flags=no-writes\nreturn 0", exactlyOnce = true)
        void noWrites(@Key String key);

        @Script(value = "ok", replicas = -1)
        void negativeReplicas();

        @Script(value = "ok", replicas = 1, readOnly = true)
        void replicatedRead();

        @Script(value = "ok", replicas = 1, idempotent = true)
        void replicatedIdempotent();

        @Script(value = "ok", replicas = 1)
        void replicatedThroughProxy();
    }

    @RedisScript
    @Key("stock:<sku>")
    interface Nameless {}

    private static List<String> problems;

    @BeforeAll
    static void start() {
        try (Scripts fixture = new Scripts().on(RedisServer.shared())) {
            fixture.target(Target.PROXY).file("ok.lua", "return 0");
            problems = List.of(fixture.report(Wrong.class, Nameless.class).split("\n\n"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            recursive                | Type Tree of an element of component 'children' of parameter 'tree' contains itself
            forgottenJson            | @Json
            componentWithoutUnit     | component 'length' of parameter 'lease' needs a unit from NANOS to DAYS, as in @Unit(
            componentWithoutTextForm | Type Thread of component 'worker' of an element of parameter 'jobs' has no text form
            twoUnits                 | @Arg and @Unit give parameter 'ttl' different units
            nestedByPosition         | vary in length, so they have no fixed position. Read it by name: ARGV.rows
            movedPosition            | these positions are not the declared ones. Read it by name: ARGV.ids
            loopOverSharedKey        | these positions are not the declared ones. Read it by name: KEYS.keys
            lacksParameter           | reads the interface's key 'stock'. The key template "stock:<sku>" uses <sku>, but the parameters are id.
            sharedKeyUnread          | Nothing binds parameter 'sku'. The script reads none of the interface's keys that use it: KEYS.stock.
            sameName                 | Two arguments are named 'x'
            spel                     | <@tenant> for the value of a Supplier bean
            spelBean                 | holds SpEL
            noSeparator              | has nothing after <a>, so different values could give the same key
            keyless                  | exactlyOnce keeps its receipt beside a key, but the method sends none
            onlySpread               | is a spread, which may be empty. Name a @Key that does not spread.
            twoIds                   | parameter 'a' and parameter 'b' each have one
            readOnlyId               | @RequestId writes a receipt, which a readOnly method may not do
            idempotentOnce           | exactlyOnce prevents a second run, and idempotent allows one
            badKeep                  | The keep "a day" is not a duration such as "24h"
            keepWithoutUnit          | A number with no unit counts milliseconds
            emptyKeep                | The keep of @RequestId is empty
            fractionalId             | Type double of the @RequestId in parameter 'id' has no stable text form
            optionalId               | Type Optional<String> of the @RequestId in parameter 'id' has no stable text form
            nullableId               | the @RequestId in parameter 'id' is nullable. Declare it non-null
            noWrites                 | the receipt of an exactly-once call cannot be written
            negativeReplicas         | replicas = -1 is negative
            replicatedRead           | A readOnly method has no writes to replicate
            replicatedIdempotent     | Use exactlyOnce in place of idempotent
            replicatedThroughProxy   | which a proxy cannot promise
            """)
    void methodIsReported(String method, String message) {
        assertThat(problems)
                .filteredOn(problem -> problem.contains("] Wrong." + method + "\n"))
                .anyMatch(problem -> problem.contains(message));
    }

    @Test
    void keyOfAnInterfaceNeedsAName() {
        assertThat(problems).anyMatch(problem -> problem.contains("] Nameless\n") && problem.contains("needs a name"));
    }
}
