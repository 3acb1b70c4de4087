package io.github.redisscripts.codec;

import io.github.redisscripts.contract.ValueType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Calls a constructor with consecutive elements of a reply, one for each parameter. */
final class Components {

    private final Constructor<?> constructor;
    private final Decoder[] decoders;
    private final int required;

    Components(Constructor<?> constructor, List<ValueType> types, Decoders decoders) {
        ReflectionUtils.makeAccessible(constructor);
        this.constructor = constructor;
        this.decoders = types.stream().map(decoders::of).toArray(Decoder[]::new);
        int required = types.size();
        // Redis drops a trailing nil, so the components that take one may be missing.
        while (required > 0
                && (types.get(required - 1).nullable()
                        || types.get(required - 1).is(Optional.class))) {
            required--;
        }
        this.required = required;
    }

    int size() {
        return decoders.length;
    }

    /** Builds the object from the elements at {@code from} and after. */
    Object build(List<?> elements, int from) {
        int given = elements.size() - from;
        if (given < required || given > decoders.length) {
            throw new Misfit("expected " + Replies.count(decoders.length, "element")
                    + (from > 0 ? " after the code" : "") + " for " + name() + ", got " + given
                    + (given < required ? ". " + Replies.NIL_ENDS_ARRAY : ""));
        }
        @Nullable Object[] values = new Object[decoders.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = i < given ? Decoders.decodeAt(decoders[i], elements, from + i) : decoders[i].decode(null);
        }
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException ex) {
            throw new Misfit("the constructor of " + name() + " refused it", ex.getCause());
        } catch (ReflectiveOperationException ex) {
            throw new IllegalStateException("Cannot call " + constructor, ex);
        }
    }

    private String name() {
        return constructor.getDeclaringClass().getSimpleName();
    }
}
