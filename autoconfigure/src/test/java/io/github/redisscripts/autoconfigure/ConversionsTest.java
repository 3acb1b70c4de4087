package io.github.redisscripts.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.io.Serializable;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.core.convert.converter.Converter;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Converters, serializers, suppliers and JSON classes that are missing, unused or unusable. */
@Tag("spring")
class ConversionsTest {

    @AutoClose
    private final App app = new App().on(RedisServer.shared());

    @RedisScript
    interface NeedsBeans {
        @Lua("return KEYS[1]")
        String first(@Key("<@tenant>:a:<id>") long id);

        @Lua("return KEYS[1] .. ARGV[1]")
        String second(@Key("<@tenant>:b:<id>") long id, @Arg @Serialized("values") String value);
    }

    @RedisScript
    interface NeedsThemToo {
        @Lua("return KEYS[1]")
        @Key("<@tenant>")
        @Serialized("values")
        String third();
    }

    @Test
    void missingBeanIsOneErrorHoweverManyMethodsNeedIt() {
        assertThat(app.report(NeedsBeans.class, NeedsThemToo.class))
                .contains("Found 2 errors", "no Supplier bean named 'tenant'", "@Serialized(\"values\")", "@Import it");
    }

    interface Coded {
        default String code() {
            return "p";
        }
    }

    enum State implements Coded {
        PAID
    }

    static class Converters {
        @Bean
        Converter<Coded, String> toCode() {
            return Coded::code;
        }

        @Bean
        Converter<LocalDate, String> dayToText() {
            return day -> "today";
        }

        @Bean
        Converter<String, State> toState() {
            return text -> State.PAID;
        }
    }

    @RedisScript
    interface Orders {
        @Lua("return KEYS[1] .. ' ' .. ARGV[1]")
        String write(@Key("orders:<day>") LocalDate day, @Arg State state);

        @Lua("return ARGV[1]")
        Optional<State> echo(@Arg State state);
    }

    @Test
    void eachConverterThatIsNotUsedIsNamedOnce() {
        assertThat(app.with(Converters.class)
                        .with("redis-scripts.warnings-as-errors=true")
                        .report(Orders.class))
                .contains(
                        "Found 3 errors",
                        "[unused-converter] toCode",
                        "[unused-converter] dayToText",
                        "[unused-converter] toState");
    }

    @Test
    void unusedConverterOnlyWarnsAndTheBytesStay() {
        assertThat(app.with(Converters.class).start(Orders.class).write(LocalDate.of(2030, 1, 2), State.PAID))
                .isEqualTo("orders:2030-01-02 PAID");
    }

    @RedisScript(unchecked = "unused-converter")
    interface QuietOrders extends Orders {}

    @Test
    void warningOfAnUnusedConverterCanBeSwitchedOff() {
        app.with(Converters.class).with("redis-scripts.warnings-as-errors=true");

        assertThat(app.start(QuietOrders.class).echo(State.PAID)).contains(State.PAID);
    }

    static final class NoCreator {
        NoCreator(int a, int b, int c) {}

        NoCreator(int a, int b) {}
    }

    interface Cache<T> {
        @Lua("return ARGV[1]")
        @Json
        List<T> cached(@Arg String json);
    }

    @RedisScript
    @SuppressWarnings("TypeParameterUnusedInFormals")
    interface Unreadable<V> extends Cache<V> {
        @Lua("return '{}'")
        @Json
        <T> T any();

        @Lua("return {}")
        <T> CompletableFuture<List<T>> plain();

        @Lua("return '{}'")
        @Json
        NoCreator noCreator();

        @Lua("return '{}'")
        @Json
        Map<String, List<Coded>> abstractElement();
    }

    @Test
    void resultThatCouldFailOnlyAfterTheScriptRanStopsStartup() {
        assertThat(app.report(Unreadable.class))
                .contains(
                        "Found 5 errors",
                        "Unreadable.any\n    The result has a type variable",
                        "Unreadable.plain\n    The result has a type variable",
                        "Unreadable.cached\n    The result has a type variable",
                        "Unreadable.noCreator\n    Jackson cannot create NoCreator",
                        "Unreadable.abstractElement\n    Jackson cannot create Coded");
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(value = Card.class, name = "card"))
    interface Payment {}

    record Card(int digits) implements Payment {}

    record Sku(String text) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        Sku {}
    }

    record Holder(Coded inner) {}

    @RedisScript
    interface Fine extends Cache<Payment> {
        @Lua("return '\"tea\"'")
        @Json
        Sku sku();

        @Lua("return '{\"inner\":{}}'")
        @Json
        Holder holder();

        @Lua("return ARGV[1]")
        @Serialized("java")
        Session session(@Arg @Serialized("java") Session session);
    }

    record Session(String user) implements Serializable {}

    @Test
    void faultThatOnlyACallShowsIsBlamedOnTheClass() throws Exception {
        URL classes = getClass().getProtectionDomain().getCodeSource().getLocation();
        // As with DevTools, the serializer finds another copy of the application's class.
        try (URLClassLoader other = new URLClassLoader(new URL[] {classes}, ClassLoader.getPlatformClassLoader())) {
            Fine fine = app.bean("java", RedisSerializer.class, () -> RedisSerializer.java(other))
                    .start(Fine.class);

            assertThat(fine.cached("[{\"@type\":\"card\",\"digits\":4}]")).containsExactly(new Card(4));
            assertThat(fine.sku()).isEqualTo(new Sku("tea"));
            assertThatThrownBy(fine::holder)
                    .isInstanceOf(UnexpectedReplyException.class)
                    .hasMessageContaining("Jackson cannot create Holder or a class inside it");
            assertThatThrownBy(() -> fine.session(new Session("ann")))
                    .isInstanceOf(UnexpectedReplyException.class)
                    .hasMessageContainingAll("another class loader", "DevTools");
        }
    }
}
