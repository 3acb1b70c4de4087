package io.github.redisscripts.internal.codec.replies;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.codec.ValueAdapters;
import io.github.redisscripts.internal.contract.types.RecordType;
import io.github.redisscripts.internal.contract.types.ValueType;
import io.github.redisscripts.internal.msgpack.LuaTable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A node in the tree of a result type. It deals with what all types share: nil, booleans, {@code Optional} and Kotlin's
 * value classes. Its {@linkplain #content content} decodes the rest.
 */
public final class ValueDecoder {

    private final ValueType declared;
    private final ValueType type;
    private final boolean optional;
    private final boolean orNull;
    private final boolean isBoolean;
    private final boolean missingIfEmpty;

    /** Set after construction, since a type may contain itself. */
    private @Nullable Decoder content;

    /**
     * @param type the declared type without its {@code Optional}
     * @param orNull whether a missing value gives null, whatever the type says
     */
    ValueDecoder(ValueType declared, ValueType type, boolean orNull) {
        RecordType record = type.isDocument() ? null : type.record();
        this.declared = declared;
        this.type = type;
        this.optional = declared.is(Optional.class);
        this.orNull = orNull || optional;
        this.isBoolean = type.is(Boolean.class);
        // HGETALL and ZPOPMIN return an empty array for a missing key.
        this.missingIfEmpty =
                mayBeMissing() && record != null && !record.components().isEmpty();
    }

    void setContent(Decoder decoder) {
        this.content = decoder;
    }

    public Decoder content() {
        return requireNonNull(content);
    }

    /** The type without its {@code Optional}. */
    public ValueType type() {
        return type;
    }

    /** Whether a Lua number with a fraction can be decoded here. */
    public boolean takesFractions() {
        if (content instanceof ScalarDecoder scalar) {
            return scalar.takesFractions();
        }
        return content instanceof RecordDecoder record ? record.hasConverter() : content instanceof ObjectDecoder;
    }

    /** Lua's false and nil are the same to {@code EVAL}, so a boolean takes nil as false. */
    boolean takesNil() {
        return mayBeMissing() || (isBoolean && !type.isDocument());
    }

    boolean isMissingIfEmpty() {
        return missingIfEmpty;
    }

    private boolean mayBeMissing() {
        return orNull || type.nullable() || type.is(Void.class);
    }

    @Nullable Object decode(@Nullable Object reply, Reading reading) {
        if (reply instanceof Sample sample) {
            return sample.decode(choice -> decode(choice, reading));
        }
        Object seen = view(reply, reading);
        Object value;
        if (seen == null || (missingIfEmpty && Replies.isEmptyArray(seen))) {
            value = (takesNil() && !mayBeMissing()) ? Boolean.FALSE : null;
        } else {
            value = seen instanceof Boolean ? seen : content().decode(seen, reading);
        }
        if (value == null && !mayBeMissing()) {
            throw new ConversionFailure("expected " + type + ", got " + (seen == null ? "nil" : "null")
                    + ". Declare it Optional or @Nullable if it can be missing");
        }
        if (reading.isTrial()) {
            return Reading.UNBUILT;
        }
        value = value == null && orNull ? null : ValueAdapters.fromJava(type, value);
        return optional ? ValueAdapters.fromJava(declared, Optional.ofNullable(value)) : value;
    }

    /** What the content gets of a Lua value; null if the value counts as missing. */
    @Nullable Object view(@Nullable Object reply, Reading reading) {
        if (reply instanceof LuaTable table) {
            // In a table with named fields, err may be an ordinary field of the data.
            String error = !reading.named() || table.isOnlyError() ? table.error() : null;
            if (error != null) {
                throw new ErrorInReply(error, null);
            }
            return content().view(table);
        }
        return reply instanceof Boolean truth && !(reading.named() && (isBoolean || content instanceof ObjectDecoder))
                ? reading.numberOf(truth)
                : reply;
    }
}
