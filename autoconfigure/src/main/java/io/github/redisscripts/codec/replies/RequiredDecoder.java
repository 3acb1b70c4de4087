package io.github.redisscripts.codec.replies;

import io.github.redisscripts.codec.ConversionFailure;
import io.github.redisscripts.contract.types.ValueType;
import org.jspecify.annotations.Nullable;

/** Decodes a value that cannot be missing. */
final class RequiredDecoder implements TypedDecoder {

    private final ValueType type;
    private final TypedDecoder present;

    /** Lua's false arrives as nil. */
    private final boolean readsNil;

    RequiredDecoder(ValueType type, TypedDecoder present) {
        this.type = type;
        this.present = present;
        this.readsNil = type.is(Boolean.class) && !type.isDocument();
    }

    @Override
    public Object decode(@Nullable Object reply) {
        Object value = reply == null && !readsNil ? null : present.decode(reply);
        if (value == null) {
            throw new ConversionFailure("expected " + type + ", got " + (reply == null ? "nil" : "null")
                    + ". Declare it Optional or @Nullable if it can be missing");
        }
        return value;
    }

    @Override
    public @Nullable String refusalOfScalar(ReplyShape scalar) {
        if (scalar instanceof ReplyShape.Nil) {
            return readsNil ? null : refusalOfNil(type);
        }
        return present.refusal(scalar);
    }

    static String refusalOfNil(ValueType type) {
        return "This arrives as nil, which " + type + " cannot take. Declare it Optional or @Nullable.";
    }

    @Override
    public @Nullable String refusalOfArray(ReplyShape.Array array) {
        return present.refusalOfArray(array);
    }

    @Override
    public @Nullable String misreading(ReplyShape.Array array) {
        return present.misreading(array);
    }
}
