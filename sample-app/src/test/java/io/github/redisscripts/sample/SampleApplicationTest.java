package io.github.redisscripts.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisscripts.test.ScriptChecks;
import org.junit.jupiter.api.Test;

class SampleApplicationTest {

    @Test
    void scriptsFitTheirInterfaces() {
        assertThat(ScriptChecks.verifyAll(SampleApplication.class)).isEmpty();
    }
}
