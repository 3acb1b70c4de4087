package io.github.redisscripts.factory;

import io.github.redisscripts.internal.client.timing.Scheduler;
import io.github.redisscripts.internal.definition.ProblemReport;
import io.github.redisscripts.internal.invoke.ScriptCatalog;
import java.util.List;

/** Gives the tests of other packages what a factory keeps from applications. */
public final class TestAccess {

    private TestAccess() {}

    /** Has the factory's timers follow a clock that the test moves. */
    public static RedisScriptFactoryBuilder timedBy(RedisScriptFactoryBuilder builder, Scheduler clock) {
        return builder.scheduler(clock);
    }

    public static ScriptCatalog catalogOf(RedisScriptFactory factory) {
        return factory.catalog();
    }

    /** Reads several interfaces with one report, and then loads their scripts. */
    public static void createAll(RedisScriptFactory factory, List<Class<?>> interfaces) {
        factory.catalog().add(interfaces, new ProblemReport(), factory.preload::run);
    }
}
