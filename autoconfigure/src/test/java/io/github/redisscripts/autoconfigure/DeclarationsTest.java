package io.github.redisscripts.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptResult;
import io.github.redisscripts.Status;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;

/** A wrong declaration stops startup. */
@Tag("spring")
class DeclarationsTest {

    @AutoClose
    private final App app = new App().on(RedisServer.shared()).file("ok.lua", "return 0");

    record Order(long id) {}

    enum Half {
        @Status(0)
        DONE,
        FORGOTTEN
    }

    enum Twice {
        @Status(0)
        ONE,
        @Status({1, 0})
        OTHER
    }

    enum Done {
        @Status(0)
        DONE
    }

    abstract static class Abstract extends RuntimeException {}

    @RedisScript(unchecked = "unused")
    interface Wrong {
        @Script("ok")
        void unbound(String sku);

        @Script("ok")
        void meantName(@Key("stock") String key);

        @Script("ok")
        void lettuceKey(@io.lettuce.core.dynamic.annotation.Key String key);

        @Script("ok")
        @Key("a:<skew>")
        void misspelt(@Arg String sku);

        @Script("ok")
        void noProperty(@Key("a:<order.number>") Order order);

        @Script("ok")
        void unclosed(@Key("a:<sku") String sku);

        @Script("ok")
        void unresolved(@Key("${nowhere}:<sku>") String sku);

        @Script("ok")
        @Key
        void noTemplate();

        @Script("ok")
        @Key("${blank:}")
        void emptyKey();

        @Script("ok")
        void earlySpread(@Arg List<String> ids, @Arg int limit);

        @Script("ok")
        void earlyKeySpread(@Key String[] ids, @Key String last);

        @Script("ok")
        @Key("<a>:<b>")
        void twoSpreads(List<String> a, List<String> b);

        @Script("ok")
        void sameName(@Arg("x") int a, @Arg("x") int b);

        @Script("ok")
        void noUnit(@Arg Duration ttl);

        @Script("ok")
        void strayUnit(@Arg(unit = ChronoUnit.SECONDS) long ttl);

        @Script("ok")
        void noTextForm(@Arg Thread thread);

        @Script("ok")
        void optionalKey(@Key Optional<String> key);

        @Script("ok")
        void jsonKey(@Key @Json Order order);

        @Script("ok")
        Thread noDecoder();

        @Script("ok")
        Half unmarked();

        @Script("ok")
        Twice ambiguous();

        @Script("ok")
        @OnStatus(code = 0, raise = IllegalStateException.class)
        Done shadowed();

        @Script("ok")
        @OnStatus(raise = IllegalStateException.class)
        void noCode();

        @Script("ok")
        @OnStatus(from = 9, to = 1, raise = IllegalStateException.class)
        void backwards();

        @Script("ok")
        @OnStatus(code = 1, raise = Abstract.class)
        void unbuildable();

        @Script(value = "ok", timeout = "soon")
        void badTimeout();

        @Script(value = "ok", timeout = "0s")
        void zeroTimeout();

        @Script(value = "ok", reply = Reply.BARE)
        ScriptResult<Long> bareResult();

        @Lua("if ARGV.n == '1' then return {0} end return 0")
        @OnStatus(code = 1, raise = IllegalStateException.class)
        void mixed(@Arg int n);

        @Lua("return redis.call('DBSIZE')")
        @OnStatus(code = 1, raise = IllegalStateException.class)
        long computed();

        @Lua("#!lua\nreturn 0")
        @Script(readOnly = true)
        void flagless();

        @Lua("if then")
        void broken();

        void missing();
    }

    @RedisScript
    interface WithBody {
        @Script("ok")
        default void ignored() {}
    }

    @RedisScript
    static class NotAnInterface {}

    @Test
    void everyProblemOfEveryInterfaceIsInOneReport() {
        String report = app.report(Wrong.class, WithBody.class, NotAnInterface.class);
        Map<String, String> expected = Map.ofEntries(
                entry("Wrong.unbound", "Nothing binds parameter 'sku'. Add @Key or @Arg, or use it in a key template."),
                entry(
                        "Wrong.meantName",
                        "does not use parameter 'key', which it stands on. Write <key> in it, or @Key(name = \"stock\")"),
                entry(
                        "Wrong.lettuceKey",
                        "is Lettuce's (io.lettuce.core.dynamic.annotation.Key). Import io.github.redisscripts.Key"),
                entry("Wrong.misspelt", "uses <skew>, but the parameters are sku."),
                entry("Wrong.noProperty", "Order has no property 'number'"),
                entry("Wrong.unclosed", "has a '<' without its partner"),
                entry("Wrong.unresolved", "Could not resolve placeholder 'nowhere'"),
                entry("Wrong.emptyKey", "gives an empty key"),
                entry("Wrong.noTemplate", "A @Key on a method needs a template"),
                entry(
                        "Wrong.earlySpread",
                        "Only the last argument may spread by position, but argument 1 ('ids') spreads"),
                entry("Wrong.earlyKeySpread", "Only the last key may spread"),
                entry("Wrong.twoSpreads", "uses two collections"),
                entry("Wrong.sameName", "Two arguments are named 'x'"),
                entry("Wrong.noUnit", "The Duration in parameter 'ttl' needs a unit"),
                entry("Wrong.strayUnit", "The unit of parameter 'ttl' would be ignored"),
                entry("Wrong.noTextForm", "Declare a Converter<Thread, String> bean"),
                entry("Wrong.optionalKey", "Optional<String> of parameter 'key' has no text form"),
                entry("Wrong.jsonKey", "@Json on parameter 'order' needs @Arg"),
                entry("Wrong.noDecoder", "A reply cannot become Thread"),
                entry("Wrong.unmarked", "Every case of Half needs a @Status, but FORGOTTEN has none."),
                entry("Wrong.ambiguous", "ONE (0) and OTHER (1, 0) share a code"),
                entry("Wrong.shadowed", "DONE (0) and IllegalStateException (0) share a code"),
                entry("Wrong.noCode", "has no code"),
                entry("Wrong.backwards", "from = 9 above to = 1"),
                entry("Wrong.unbuildable", "Abstract cannot be built"),
                entry("Wrong.badTimeout", "\"soon\" is not a duration"),
                entry("Wrong.zeroTimeout", "must be more than zero"),
                entry("Wrong.bareResult", "A ScriptResult is always a tuple"),
                entry("Wrong.mixed", "returns both tables and scalars"),
                entry(
                        "Wrong.computed",
                        "has no literal return, so the form of its reply is unclear. Say it with @Script(reply"),
                entry("Wrong.flagless", "needs flags=no-writes"),
                entry("Wrong.broken", "broken.lua:1: error [syntax]"),
                entry("Wrong.missing", "No script was found"),
                entry("WithBody", "Method ignored has a body"),
                entry("NotAnInterface", "@RedisScript belongs on an interface"));
        expected.forEach((subject, message) -> assertThat(report.split("\n\n"))
                .as(subject)
                .anyMatch(problem -> problem.contains("] " + subject + "\n") && problem.contains(message)));
    }

    @RedisScript
    interface Fine {
        void ok();
    }

    @RedisScript(connectionFactory = "archive")
    interface Elsewhere {
        void ok();
    }

    @Test
    void unknownFactoryIsNamedWithTheKnownOnes() {
        assertThat(app.report(Elsewhere.class))
                .contains("no connection factory named 'archive', only redisConnectionFactory");
    }

    @Test
    void whatOnlyTheServerRefusesStopsStartupToo() {
        // Redis 7 has no such flag, and 6.2 no such line.
        String report = app.file(
                        "ok.lua",
                        "#!lua flags=" + (RedisServer.isRedis7() ? "no-such-flag" : "no-writes") + "\nreturn 0")
                .report(Fine.class);
        assertThat(report)
                .contains("error [syntax] Fine.ok", RedisServer.isRedis7() ? "no-such-flag" : "needs Redis 7");
    }

    @RedisScript
    interface NeedsJson {
        @Lua("return ARGV.order")
        @Json
        Order echo(@Arg @Json Order order);
    }

    @Test
    void jsonWithoutJacksonSaysWhatToAdd() {
        app.context().setClassLoader(new FilteredClassLoader("tools.jackson"));
        assertThat(app.report(NeedsJson.class))
                .contains("@Json on parameter 'order' needs Jackson", "@Json on Order needs Jackson");
    }
}
