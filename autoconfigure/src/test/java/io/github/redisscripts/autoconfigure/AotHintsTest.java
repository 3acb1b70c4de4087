package io.github.redisscripts.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.proxies;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Fields;
import io.github.redisscripts.Json;
import io.github.redisscripts.Key;
import io.github.redisscripts.KeyOf;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Reply;
import io.github.redisscripts.RequestId;
import io.github.redisscripts.Script;
import io.github.redisscripts.Serialized;
import io.github.redisscripts.Status;
import io.github.redisscripts.actuate.NodeStatus;
import io.github.redisscripts.actuate.RedisScriptsEndpoint;
import io.github.redisscripts.internal.invoke.ScriptDescription;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.GenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.javapoet.ClassName;
import reactor.core.publisher.Mono;

@Tag("any-server")
@Tag("spring")
class AotHintsTest {

    private static final RuntimeHints HINTS = process();

    interface Base<T> {
        @Json
        @Script(value = "any", reply = Reply.BARE)
        List<T> read(@Key("${set.only.at.run.time}:<order.customer.id>") Order order, @Arg @Json Note note);
    }

    @RedisScript
    @OnStatus(code = 900, raise = Refused.class)
    @Key(name = "shelf", value = "shelf:<shelf.row>")
    interface Orders extends Base<Payment> {

        @KeyOf("shelf")
        String shelfKey(Shelf shelf);

        @Script(value = "other", reply = Reply.TUPLE, timeout = "${also.at.run.time}")
        Mono<Optional<Placement>> place();

        @Script(value = "other", reply = Reply.TUPLE)
        Grade grade();

        @Script(value = "other", reply = Reply.BARE)
        List<@Json Job> submit(@Arg List<Item> items, @Arg Profile profile, @Arg @Serialized("java") Session session);

        @Script("once")
        void pay(@RequestId(value = "pay", keep = "${keep.at.run.time}") String id, @Key String wallet);

        default boolean isGood() {
            return grade() == Grade.GOOD;
        }
    }

    record Order(Customer customer) {}

    interface Customer {
        String getId();
    }

    record Shelf(int row) {}

    record Job(long id) {}

    record Item(Price price) {}

    record Price(long cents) {}

    @Fields
    record Profile(@Json Address address) {}

    record Address(String city) {}

    record Session(String user) {}

    record Note(String text) {}

    sealed interface Payment {
        record Card(String number) implements Payment {}
    }

    sealed interface Placement {
        @Status(0)
        record Placed(Map<String, Line[]> lines, @Json Receipt receipt) implements Placement {}
    }

    record Line(List<Line> parts) {}

    record Receipt(String code) {}

    record Reason(long code) {}

    enum Grade {
        @Status(0)
        GOOD
    }

    static class Refused extends RuntimeException {
        Refused(Reason reason) {
            super(reason.toString());
        }
    }

    @Test
    void coverTheProxyAndItsDefaultMethods() {
        assertThat(HINTS)
                .matches(proxies().forInterfaces(Orders.class))
                .matches(reflection().onType(Base.class))
                .matches(reflection().onMethodInvocation(Orders.class, "isGood"));
    }

    @Test
    void coverTheScriptsWithTheirIncludes() {
        assertThat(HINTS)
                .matches(resource().forResource("aot/any.lua"))
                .matches(resource().forResource("aot/other.lua"))
                .matches(resource().forResource("aot/lib/included.lua"));
    }

    @Test
    void coverAScriptWhoseDeclarationDependsOnAPropertyThatIsSetLater() {
        assertThat(HINTS).matches(resource().forResource("aot/once.lua"));
    }

    @Test
    void coverTheGettersOfKeyTemplates() {
        assertThat(HINTS)
                .matches(reflection().onMethodInvocation(Order.class, "customer"))
                .matches(reflection().onMethodInvocation(Shelf.class, "row"))
                .matches(reflection().onMethodInvocation(Customer.class, "getId"));
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Placement.Placed.class,
                Line.class,
                Refused.class,
                Reason.class,
                Receipt.class,
                Job.class,
                Payment.Card.class
            })
    void coverWhatRepliesAreMadeInto(Class<?> type) {
        assertThat(HINTS).matches(reflection().onConstructorInvocation(type.getDeclaredConstructors()[0]));
    }

    @Test
    void coverStatusTypesArraysAndJsonArguments() {
        assertThat(HINTS)
                .matches(reflection().onType(Placement.class))
                .matches(reflection().onFieldAccess(Grade.class, "GOOD"))
                .matches(reflection().onType(Line[].class))
                .matches(reflection().onMethodInvocation(Note.class, "text"));
    }

    @Test
    void coverTheComponentsOfRecordArguments() {
        assertThat(HINTS)
                .matches(reflection().onMethodInvocation(Item.class, "price"))
                .matches(reflection().onMethodInvocation(Price.class, "cents"))
                .matches(reflection().onMethodInvocation(Profile.class, "address"))
                .matches(reflection().onMethodInvocation(Address.class, "city"))
                .matches(reflection().onMethodInvocation(Session.class, "user"))
                .matches(reflection().onMethodInvocation(Serialized.class, "value"));
    }

    @Test
    void coverWhatTheLibraryItselfReads() {
        String commands = "io/github/redisscripts/internal/lua/commands/commands.txt";

        assertThat(new ClassPathResource(commands).exists()).isTrue();
        assertThat(HINTS)
                .matches(resource().forResource(commands))
                .matches(resource().forResource("io/github/redisscripts/internal/program/reply-walk.lua"))
                .matches(proxies().forInterfaces(Script.class))
                .matches(reflection().onMethodInvocation(Key.List.class, "value"))
                .matches(reflection().onType(KeyOf.class))
                .matches(reflection().onFieldAccess(LettuceConnectionFactory.class, "pipeliningFlushPolicy"));
    }

    @Test
    void coverTheAnswersOfActuator() {
        assertThat(HINTS)
                .matches(reflection().onMethodInvocation(ScriptDescription.class, "sha"))
                .matches(reflection().onMethodInvocation(ScriptDescription.StatusEntry.class, "codes"))
                .matches(reflection().onMethodInvocation(RedisScriptsEndpoint.Deleted.class, "goneFrom"))
                .matches(reflection().onMethodInvocation(NodeStatus.class, "missing"));
    }

    private static RuntimeHints process() {
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            TestPropertyValues.of(
                            "redis-scripts.location=classpath:aot/", "management.endpoints.web.exposure.include=*")
                    .applyTo(context);
            ScriptScanner.register(Orders.class, context);
            context.register(Configurations.getClasses(AutoConfigurations.of(
                    RedisScriptsAutoConfiguration.class, RedisScriptsEndpointAutoConfiguration.class)));
            GenerationContext generation = generationContext();
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
            return generation.getRuntimeHints();
        }
    }

    // By reflection, because the class of the first argument has one name in Spring 7.0 and another in 7.1.
    private static GenerationContext generationContext() {
        Constructor<?> constructor = Stream.of(DefaultGenerationContext.class.getConstructors())
                .filter(candidate -> candidate.getParameterCount() == 2)
                .findFirst()
                .orElseThrow();
        try {
            Object names = constructor
                    .getParameterTypes()[0]
                    .getConstructor(ClassName.class)
                    .newInstance(ClassName.get("example", "Shop"));
            return (GenerationContext) constructor.newInstance(names, new InMemoryGeneratedFiles());
        } catch (ReflectiveOperationException ex) {
            throw new IllegalStateException(ex);
        }
    }
}
