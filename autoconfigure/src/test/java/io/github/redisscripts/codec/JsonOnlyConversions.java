package io.github.redisscripts.codec;

import java.util.function.Function;
import org.springframework.core.ResolvableType;

/** The conversions of an application that has Jackson and no beans. */
public final class JsonOnlyConversions implements Conversions {

    private final JsonFormat json = new JsonFormat();

    @Override
    public Function<Object, String> writer(ResolvableType type) {
        return null;
    }

    @Override
    public Function<String, Object> reader(ResolvableType type) {
        return null;
    }

    @Override
    public JsonFormat json() {
        return json;
    }
}
