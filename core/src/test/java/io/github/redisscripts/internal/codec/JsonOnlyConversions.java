package io.github.redisscripts.internal.codec;

import java.util.List;

/** The conversions of an application that has Jackson and no beans. */
public final class JsonOnlyConversions extends Conversions {

    private final JsonFormat json = new JsonFormat();

    public JsonOnlyConversions() {
        super(new ListedConversions(List.of(), null), null);
    }

    @Override
    public JsonFormat json() {
        return json;
    }
}
