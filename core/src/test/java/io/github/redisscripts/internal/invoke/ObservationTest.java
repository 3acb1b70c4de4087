package io.github.redisscripts.internal.invoke;

import static io.github.redisscripts.servers.RedisServer.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.redisscripts.Arg;
import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.Key;
import io.github.redisscripts.OnStatus;
import io.github.redisscripts.Outcome;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.Script;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.ScriptFailedException;
import io.github.redisscripts.ScriptObservationContext;
import io.github.redisscripts.ScriptObservationConvention;
import io.github.redisscripts.Status;
import io.github.redisscripts.UnexpectedReplyException;
import io.github.redisscripts.UnknownStatusException;
import io.github.redisscripts.calls.Logs;
import io.github.redisscripts.calls.Scripts;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisCluster;
import io.github.redisscripts.servers.RedisServer;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.tracing.MicrometerTracing;
import io.micrometer.common.KeyValue;
import io.micrometer.common.KeyValues;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import reactor.core.publisher.Mono;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

@Tag("spring")
class ObservationTest {

    @AutoClose
    private final Logs logs = new Logs();

    private static final String SECRET = "hush";
    private static final String SECRET_NUMBER = "7654321";

    private final ObservationRegistry registry = ObservationRegistry.create();
    private final List<Observation.Context> stopped = new CopyOnWriteArrayList<>();

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    // Lettuce is observed too, and told to put each command's arguments into its spans.
    @AutoClose
    private final Scripts fixture = new Scripts()
            .on(redis)
            .with(builder -> builder.observationRegistry(registry))
            .resources(resources -> resources.tracing(new MicrometerTracing(registry, "Redis", true)));

    @RedisScript
    interface Watched {

        @OnStatus(from = 200, to = 299, raise = IllegalStateException.class)
        @OnStatus(text = "FULL", raise = IllegalStateException.class)
        @Lua("return {tonumber(ARGV.code) or ARGV.code, KEYS.key}")
        Answer answer(@Key String key, @Arg String code);

        @Lua("return redis.error_reply('no ' .. KEYS.key)")
        long fail(@Key String key);

        @Lua("return tonumber(ARGV.number)")
        void misfit(@Arg String number);

        @Lua("return KEYS.key")
        UUID unparsable(@Key String key);

        @Script(readOnly = true)
        @Lua("return KEYS.key")
        String echo(@Key String key);

        @Lua("return redis.call('INCR', KEYS.key)")
        long add(@Key String key);

        @Script(value = "add", timeout = "200ms")
        long addInHaste(@Key String key);

        @Script("add")
        CompletableFuture<Long> addLater(@Key String key);

        @Script("add")
        Mono<Long> addOnSubscription(@Key String key);

        @Script("add")
        ScriptCall<Long> addInBatch(@Key String key);
    }

    sealed interface Answer {
        @Status(0)
        record Done(String key) implements Answer {}

        @Status(100)
        record Conflict() implements Answer {}
    }

    @BeforeEach
    void recordObservations() {
        registry.observationConfig().observationHandler(new Handler((event, context) -> {
            if (event.equals("stop")) {
                stopped.add(context);
            }
        }));
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, Done, success",
        "100, 100, Conflict, success",
        "250, 200..299, IllegalStateException, rejected",
        "FULL, FULL, IllegalStateException, rejected",
        "300, undeclared, none, unexpected-reply",
        "OTHER, undeclared, none, unexpected-reply"
    })
    void tagsACallWithItsDeclaredStatus(String code, String status, String result, String outcome) {
        Watched watched = fixture.start(Watched.class);

        Throwable thrown = catchThrowable(() -> watched.answer("a", code));

        assertThat(thrown == null).as("returned").isEqualTo(outcome.equals("success"));
        assertThat(only().getName()).isEqualTo("redis.script");
        assertThat(only().getAllKeyValues())
                .containsExactly(
                        KeyValue.of("outcome", outcome),
                        KeyValue.of("result", result),
                        KeyValue.of("script", "Watched.answer"),
                        KeyValue.of("status", status));
        assertThat(only().getError() != null).as("marked as an error").isEqualTo(outcome.equals("unexpected-reply"));
    }

    @Test
    void keepsTagsBoundedWhateverAScriptReturns() {
        Watched watched = fixture.start(Watched.class);

        IntStream.range(200, 500).forEach(code -> assertThatThrownBy(() -> watched.answer("key" + code, "" + code)));

        assertThat(ours().map(ScriptObservationContext::getStatus).distinct())
                .containsExactly("200..299", "undeclared");
    }

    @Test
    void tellsEachKindOfFailureFromTheOthers() {
        Watched watched = fixture.start(Watched.class);

        assertThatThrownBy(() -> watched.fail("a"));
        assertThatThrownBy(() -> watched.add(null));
        assertThatThrownBy(() -> watched.misfit("5"));
        redis.run(jedis -> jedis.aclSetUser("default", "-evalsha"));
        assertThatThrownBy(() -> watched.add("a"));
        redis.run(jedis -> jedis.aclSetUser("default", "+evalsha"));
        pauseWrites();
        assertThatThrownBy(() -> watched.addInHaste("a"));

        assertThat(ours().map(call ->
                        call.getOutcome() + " " + call.getError().getClass().getSimpleName()))
                .containsExactly(
                        "failed ScriptFailedException",
                        "invalid-argument InvalidScriptArgumentException",
                        "unexpected-reply UnexpectedReplyException",
                        "not-run ScriptNotRunException",
                        "unknown OutcomeUnknownException");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void putsNoValueIntoAnySpanOrLogLine(boolean onCluster) {
        logs.debug("io.github.redisscripts");
        if (onCluster) {
            fixture.on(RedisCluster.shared()).lettuce(client -> client.readFrom(ReadFrom.REPLICA_PREFERRED));
        }
        Watched watched = fixture.with(builder -> builder.slowThreshold(Duration.ofNanos(1)))
                .start(Watched.class);
        redis.run(Jedis::scriptFlush);

        assertThat(watched.echo(SECRET)).isEqualTo(SECRET);
        assertThat(watched.answer(SECRET, "0")).isEqualTo(new Answer.Done(SECRET));
        assertThatThrownBy(() -> watched.answer(SECRET, "200")).hasMessage(SECRET);
        assertThatThrownBy(() -> watched.answer(SECRET, SECRET_NUMBER)).isInstanceOf(UnknownStatusException.class);
        assertThatThrownBy(() -> watched.fail(SECRET)).hasMessageContaining(SECRET);
        assertThatThrownBy(() -> watched.misfit(SECRET_NUMBER)).isInstanceOf(UnexpectedReplyException.class);
        assertThatThrownBy(() -> watched.unparsable(SECRET)).isInstanceOf(UnexpectedReplyException.class);
        assertThatThrownBy(() -> watched.add(SECRET + '\ud800')).isInstanceOf(InvalidScriptArgumentException.class);

        assertThat(stopped.stream().map(ObservationTest::exported))
                .isNotEmpty()
                .allSatisfy(span -> assertThat(span).doesNotContain(SECRET, SECRET_NUMBER));
        assertThat(logs.text()).contains("Slow call").doesNotContain(SECRET, SECRET_NUMBER);
    }

    @Test
    void timesAnAsyncCallUntilItsReplyAndKeepsItsParent() {
        Watched watched = fixture.start(Watched.class);
        Observation parent = Observation.start("request", registry);
        pauseWrites();

        CompletableFuture<Long> future = parent.scoped(() -> watched.addLater("a"));
        CompletableFuture<Long> mono = watched.addOnSubscription("a")
                .contextWrite(context -> context.put("micrometer.observation", parent))
                .toFuture();
        waitUntil("Redis holds the calls", () -> redis.info("blocked_clients").equals("1"));
        assertThat(ours()).isEmpty();
        redis.run(Jedis::clientUnpause);

        assertThat(List.of(future.join(), mono.join())).containsExactly(1L, 2L);
        assertThat(ours())
                .hasSize(2)
                .allSatisfy(call -> assertThat(call.getParentObservation()).isSameAs(parent));
        assertThat(registry.getCurrentObservation()).isNull();
    }

    @Test
    void endsTheObservationOfACancelledCall() {
        Watched watched = fixture.start(Watched.class);
        pauseWrites();
        CompletableFuture<Long> future = watched.addLater("a");
        waitUntil("Redis holds the call", () -> redis.info("blocked_clients").equals("1"));

        future.cancel(false);

        assertThat(only().getOutcome()).isEqualTo("unknown");
    }

    @Test
    void isTheOnlyObservationOfACall() {
        fixture.start(Watched.class).add("a");

        assertThat(stopped).containsExactly(only());
    }

    @Test
    void observesEachCallOfABatchAndNoneThatIsNotSent() {
        Watched watched = fixture.start(Watched.class);
        List<ScriptCall<Long>> calls = List.of(watched.addInBatch("a"), watched.addInBatch("b"));
        watched.addOnSubscription("a");
        assertThat(ours()).isEmpty();

        fixture.factory().pipeline(calls);
        fixture.factory().transaction(calls);

        assertThat(ours().map(ScriptObservationContext::getOutcome)).hasSize(4).containsOnly("success");
    }

    @Test
    void takesItsNameAndTagsFromAConventionBean() {
        ScriptObservationConvention convention = new ScriptObservationConvention() {
            @Override
            public String getName() {
                return "lua";
            }

            @Override
            public KeyValues getLowCardinalityKeyValues(ScriptObservationContext context) {
                return KeyValues.of("result", context.getOutcome());
            }
        };

        fixture.with(builder -> builder.observationConvention(convention))
                .start(Watched.class)
                .add("a");

        assertThat(only().getName()).isEqualTo("lua");
        assertThat(only().getAllKeyValues()).containsExactly(KeyValue.of("result", "success"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"start", "error", "stop"})
    void aFailingHandlerLosesNoResult(String failingEvent) {
        Watched watched = fixture.timeout(Duration.ofSeconds(10)).start(Watched.class);
        registry.observationConfig().observationHandler(new Handler((event, context) -> {
            if (event.equals(failingEvent)) {
                throw new IllegalStateException("The exporter is broken");
            }
        }));
        List<ScriptCall<Long>> calls = List.of(watched.addInBatch("a"), watched.addInBatch("a"));

        assertThat(watched.add("a")).isEqualTo(1);
        assertThat(watched.addLater("a").join()).isEqualTo(2);
        assertThat(watched.addOnSubscription("a").block()).isEqualTo(3);
        assertThat(fixture.factory().pipeline(calls)).map(Outcome::get).containsExactly(4L, 5L);
        assertThat(fixture.factory().transaction(calls)).map(Outcome::get).containsExactly(6L, 7L);
        assertThatThrownBy(() -> watched.fail("a")).isInstanceOf(ScriptFailedException.class);
        assertThat(registry.getCurrentObservation()).isNull();
        assertThat(logs.text()).contains("The exporter is broken");
    }

    @ParameterizedTest
    @CsvSource({"1ns, 1", "0, 0", "1h, 0", "200000d, 0"})
    void warnsOnceOfCallsOverTheSlowThreshold(String threshold, int warnings) {
        Watched watched = fixture.with(
                        builder -> builder.slowThreshold(DurationFormatterUtils.detectAndParse(threshold)))
                .start(Watched.class);

        for (int i = 0; i < 20; i++) {
            watched.add("a");
            watched.addLater("a").join();
        }

        for (String method : List.of("add", "addLater")) {
            assertThat(logs.text().lines().filter(line -> line.contains("Slow call: Watched." + method + " (")))
                    .hasSize(warnings);
        }
    }

    private void pauseWrites() {
        redis.run(jedis -> jedis.clientPause(60_000, ClientPauseMode.WRITE));
    }

    private Stream<ScriptObservationContext> ours() {
        return stopped.stream()
                .filter(ScriptObservationContext.class::isInstance)
                .map(ScriptObservationContext.class::cast);
    }

    private ScriptObservationContext only() {
        assertThat(ours()).hasSize(1);
        return ours().findFirst().orElseThrow();
    }

    /** All that a tracer takes from an observation. */
    private static String exported(Observation.Context context) {
        StringWriter error = new StringWriter();
        if (context.getError() != null) {
            context.getError().printStackTrace(new PrintWriter(error));
        }
        return context.getName() + " " + context.getContextualName() + " " + context.getAllKeyValues() + " " + error;
    }

    private record Handler(BiConsumer<String, Observation.Context> events)
            implements ObservationHandler<Observation.Context> {

        @Override
        public void onStart(Observation.Context context) {
            events.accept("start", context);
        }

        @Override
        public void onScopeOpened(Observation.Context context) {
            events.accept("open", context);
        }

        @Override
        public void onScopeClosed(Observation.Context context) {
            events.accept("close", context);
        }

        @Override
        public void onError(Observation.Context context) {
            events.accept("error", context);
        }

        @Override
        public void onStop(Observation.Context context) {
            events.accept("stop", context);
        }

        @Override
        public boolean supportsContext(Observation.Context context) {
            return true;
        }
    }
}
