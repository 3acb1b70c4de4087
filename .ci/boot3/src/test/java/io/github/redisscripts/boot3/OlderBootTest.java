package io.github.redisscripts.boot3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.redisscripts.autoconfigure.RedisScriptScan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;

@ExtendWith(OutputCaptureExtension.class)
class OlderBootTest {

    private static final String NEEDS_BOOT_4 =
            "Redis Scripts needs Spring Boot 4.0 or later, and this application runs on 3.5.";

    @SpringBootApplication
    @RedisScriptScan
    static class Shop {}

    @Test
    void startupStopsAndSaysWhy(CapturedOutput output) {
        assertThatIllegalStateException().isThrownBy(() -> SpringApplication.run(Shop.class));

        assertThat(output).contains("APPLICATION FAILED TO START", NEEDS_BOOT_4, "Upgrade to Spring Boot 4");
    }

    @Test
    void applicationStartsWhenTheLibraryIsDisabled(CapturedOutput output) {
        try (ConfigurableApplicationContext context =
                SpringApplication.run(Shop.class, "--redis-scripts.enabled=false")) {
            assertThat(context.getBeansOfType(StringRedisTemplate.class)).hasSize(1);
        }

        assertThat(output).contains(NEEDS_BOOT_4);
    }
}
