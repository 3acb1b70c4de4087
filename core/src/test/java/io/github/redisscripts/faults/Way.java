package io.github.redisscripts.faults;

import io.github.redisscripts.RedisScripts;
import io.github.redisscripts.ScriptCall;
import io.github.redisscripts.calls.Scripts;
import java.util.List;

/** The ways of sending one call. */
enum Way {
    ALONE,
    PIPELINE,
    TRANSACTION;

    <T> T send(Scripts fixture, ScriptCall<T> call) {
        RedisScripts batches = fixture.factory();
        return switch (this) {
            case ALONE -> call.execute();
            case PIPELINE -> batches.<T>pipeline(List.of(call)).get(0).get();
            case TRANSACTION -> batches.<T>transaction(List.of(call)).get(0).get();
        };
    }
}
