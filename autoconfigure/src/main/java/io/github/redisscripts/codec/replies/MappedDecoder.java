package io.github.redisscripts.codec.replies;

import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Decodes with another decoder, and then converts the value, for example into an {@code Optional}.
 *
 * @param source is called at each use, because the decoder of a type that contains itself does not exist yet when this
 *     one is built
 */
record MappedDecoder(Supplier<TypedDecoder> source, UnaryOperator<@Nullable Object> wrap) implements TypedDecoder {

    static TypedDecoder of(TypedDecoder source, UnaryOperator<@Nullable Object> wrap) {
        return new MappedDecoder(() -> source, wrap);
    }

    @Override
    public @Nullable Object decode(@Nullable Object reply) {
        return wrap.apply(source.get().decode(reply));
    }

    @Override
    public @Nullable String refusalOfScalar(ReplyShape scalar) {
        return source.get().refusalOfScalar(scalar);
    }

    @Override
    public @Nullable String refusalOfArray(ReplyShape.Array array) {
        return source.get().refusalOfArray(array);
    }

    @Override
    public @Nullable String misreading(ReplyShape.Array array) {
        return source.get().misreading(array);
    }
}
