package io.github.redisscripts;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.util.ClassUtils;

/** The other tests of this module show that scripts need no Spring Boot only while this one passes. */
@Tag("any-server")
@Tag("not-boot3")
class WithoutSpringBootTest {

    @Test
    void springBootIsNotOnTheClassPath() {
        assertThat(ClassUtils.isPresent("org.springframework.boot.SpringApplication", null))
                .isFalse();
    }
}
