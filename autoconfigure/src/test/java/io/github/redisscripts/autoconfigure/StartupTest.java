package io.github.redisscripts.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisscripts.InvalidScriptException;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.autoconfigure.scanned.ScannedApplication;
import io.github.redisscripts.autoconfigure.unscanned.Outside;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.util.SafeEncoder;

/** Whole applications, started as users start them. */
@ExtendWith(OutputCaptureExtension.class)
@Tag("spring")
class StartupTest {

    private static SpringApplicationBuilder application(Class<?>... more) {
        return new SpringApplicationBuilder(ScannedApplication.class)
                .sources(more)
                .web(WebApplicationType.NONE)
                .properties(
                        "spring.data.redis.host=" + RedisServer.HOST,
                        "spring.data.redis.port=" + RedisServer.shared().port());
    }

    @Test
    void findsTheApplicationsInterfacesAndServesThemDuringPostConstruct() {
        RedisServer.shared().run(Jedis::scriptFlush);
        try (ConfigurableApplicationContext context = application().run()) {
            assertThat(context.getBean(ScannedApplication.class).answerAtStartup())
                    .isEqualTo(42);
            assertThat(context.getBean("answers")).isInstanceOf(ScannedApplication.answersType());
            assertThat(context.getBeanNamesForType(Outside.class)).isEmpty();
        }
    }

    @Test
    void lazyApplicationLoadsItsScriptsAtStartup() {
        long loads = scriptCommands();
        try (ConfigurableApplicationContext context =
                application().lazyInitialization(true).run()) {
            assertThat(scriptCommands()).isGreaterThan(loads);
            assertThat(context.getBean(ScannedApplication.class).answerAtStartup())
                    .isEqualTo(42);
        }
    }

    private static long scriptCommands() {
        return RedisServer.shared().calls("script") + RedisServer.shared().calls("script|load");
    }

    @Test
    void problemsStopEvenALazyApplicationWithAReportInPlaceOfAStackTrace(CapturedOutput output) {
        assertThatThrownBy(
                        () -> application().lazyInitialization(true).run("--redis-scripts.location=classpath:nowhere"))
                .hasRootCauseInstanceOf(InvalidScriptException.class);
        assertThat(output)
                .contains(
                        "APPLICATION FAILED TO START",
                        "error [file] Answers.answer",
                        "classpath:nowhere/startup/answer.lua",
                        "Action:")
                .doesNotContain("\tat ");
    }

    @RedisScriptScan(basePackageClasses = Outside.class)
    static class ScansElsewhere {}

    @RedisScriptScan("io.github.redisscripts.autoconfigure.unscanned")
    static class ScansElsewhereAgain {}

    @Test
    void explicitScanReplacesTheApplicationsPackages() {
        try (ConfigurableApplicationContext context =
                application(ScansElsewhere.class, ScansElsewhereAgain.class).run()) {
            assertThat(context.getBean(Outside.class).answer()).isEqualTo(42);
            assertThat(context.getBeanNamesForType(ScannedApplication.answersType()))
                    .isEmpty();
        }
    }

    static class First {
        @RedisScript
        interface Scripts {
            @Lua("return 1")
            int one();
        }
    }

    static class Second {
        @RedisScript
        interface Scripts {
            @Lua("return 2")
            int two();
        }
    }

    @Test
    void interfaceWhoseNameIsTakenStillGetsABean() {
        try (App app =
                new App().on(RedisServer.shared()).bean("startupTest.First.Scripts", String.class, () -> "taken")) {
            assertThat(app.start(First.Scripts.class, Second.Scripts.class).one())
                    .isOne();
            assertThat(app.get(Second.Scripts.class).two()).isEqualTo(2);
            assertThat(app.get(String.class)).isEqualTo("taken");
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void logNamesTheMethodOfEachSha(CapturedOutput output) {
        @RedisScript
        interface Slow {
            @Lua("return 1")
            long run();
        }
        try (RedisServer server = RedisServer.start("slowlog-log-slower-than 0");
                App own = new App().on(server)) {
            own.start(Slow.class).run();

            // Jedis's own slowlogGet() fails on an entry that has no client's address.
            List<?> entries = server.ask(
                    jedis -> (List<?>) SafeEncoder.encodeObject(jedis.sendCommand(Protocol.Command.SLOWLOG, "GET")));
            List<?> command = entries.stream()
                    .map(entry -> (List<?>) ((List<?>) entry).get(3))
                    .filter(words -> words.get(0).equals("EVALSHA"))
                    .findFirst()
                    .orElseThrow();
            assertThat(output.getOut()).contains(command.get(1) + " Slow.run (");
            assertThat(own.get(RedisScripts.class).onEachMaster(Slow.class))
                    .map(Slow::run)
                    .containsExactly(1L);
        }
    }
}
