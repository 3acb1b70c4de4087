package io.github.redisscripts.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Json;
import io.github.redisscripts.RedisScript;
import io.github.redisscripts.ScriptObservationConvention;
import io.github.redisscripts.scripts.Lua;
import io.github.redisscripts.servers.RedisServer;
import java.net.URI;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.core.convert.converter.Converter;
import tools.jackson.databind.json.JsonMapper;

/** The beans that scripts need may themselves use scripts. */
@Tag("any-server")
@Tag("spring")
class BeanCyclesTest {

    @AutoClose
    private final App app = new App().on(RedisServer.shared());

    record Note(String text) {}

    @RedisScript
    interface Pages {
        @Lua("return ARGV.page .. ' ' .. ARGV.note")
        String describe(@Arg URI page, @Arg @Json Note note);
    }

    @RedisScript
    interface Hosts {
        @Lua("return 'shop'")
        String host();
    }

    record Links(Hosts hosts, Pages pages) {}

    static class Beans {
        @Bean
        JsonMapper mapper(Links links) {
            return new JsonMapper();
        }

        @Bean
        Links links(Hosts hosts, Pages pages) {
            return new Links(hosts, pages);
        }

        @Bean
        Converter<URI, String> pageToText(Links links) {
            String host = links.hosts().host();
            return page -> host + page;
        }

        @Bean
        ScriptObservationConvention convention(Links links) {
            return new ScriptObservationConvention() {};
        }
    }

    @Test
    void mapperConverterAndConventionUseAServiceThatInjectsScripts() {
        app.context().setAllowCircularReferences(false);

        assertThat(app.with(Beans.class).start(Pages.class, Hosts.class).describe(URI.create("/tea"), new Note("hot")))
                .isEqualTo("shop/tea {\"text\":\"hot\"}");
    }

    @RedisScript
    interface Broken {
        long called();
    }

    @RedisScript
    interface BrokenToo {
        long notCalled();
    }

    static class CallsEarly {
        @Bean
        Long answer(Broken broken) {
            return broken.called();
        }
    }

    @Test
    void callDuringStartupStillGetsTheProblemsOfAllInterfaces() {
        assertThat(app.with(CallsEarly.class).report(Broken.class, BrokenToo.class))
                .contains("Found 2 errors", "Broken.called", "BrokenToo.notCalled");
    }
}
