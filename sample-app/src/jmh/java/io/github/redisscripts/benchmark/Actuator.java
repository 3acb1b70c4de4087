package io.github.redisscripts.benchmark;

import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.observation.LettuceObservationAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.simple.SimpleMetricsExportAutoConfiguration;
import org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** What an application observes, through Spring Boot's own auto-configuration. */
enum Actuator {
    ABSENT,
    /** A timer for each of our calls, and for each command on the application's connections. */
    DEFAULTS,
    SCRIPT_OBSERVATION_OFF;

    void addTo(AnnotationConfigApplicationContext context) {
        if (this != ABSENT) {
            context.register(Observing.class);
        }
        if (this == SCRIPT_OBSERVATION_OFF) {
            TestPropertyValues.of("management.observations.enable.redis.script=false")
                    .applyTo(context);
        }
    }

    @ImportAutoConfiguration({
        ObservationAutoConfiguration.class,
        MetricsAutoConfiguration.class,
        CompositeMeterRegistryAutoConfiguration.class,
        SimpleMetricsExportAutoConfiguration.class,
        LettuceObservationAutoConfiguration.class
    })
    static class Observing {}
}
