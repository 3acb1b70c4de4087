package io.github.redisscripts.internal.check.facts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.redisscripts.internal.codec.TextForms;
import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.types.ValueType;
import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.values.Type;
import io.github.redisscripts.internal.lua.values.Value;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A number, a text or a constant that JSON or a serializer sends as something other than its plain text. The checks
 * detect this by serializing a few sample values.
 *
 * @param sent what those values were written as, one char for each byte
 * @param complete whether they are all the values of the type
 */
public record SerializedScalar(InputOrigin argument, ValueType type, List<String> sent, boolean complete) {

    private static final int MAX_CONSTANTS = 100;

    /** Null unless the type is that of such an argument. */
    public static @Nullable SerializedScalar of(Type lua, ScriptFacts facts) {
        InputOrigin argument =
                InputOrigin.of(lua.where(value -> !value.isLiteral()).truthy());
        ArgumentShape.Value shape = argument != null && lua.has(ValueKind.STRING) ? argument.argument() : null;
        if (argument == null
                || shape == null
                || !shape.type().isDocument()
                || shape.type().adapter() != null) {
            return null;
        }
        ValueType type = shape.type();
        List<String> sent = new ArrayList<>();
        for (Object value : samplesOf(type.boxed())) {
            byte[] bytes = facts.context.documents().apply(type, value);
            String text = bytes != null ? new String(bytes, ISO_8859_1) : null;
            if (text == null
                    || Value.string(text).digits().isNumber()
                    || text.equals(value instanceof Enum<?> constant ? constant.name() : null)) {
                return null;
            }
            sent.add(text);
        }
        boolean complete = type.is(Boolean.class) || type.raw().isEnum();
        return sent.isEmpty() ? null : new SerializedScalar(argument, type, sent, complete);
    }

    private static List<?> samplesOf(Class<?> type) {
        if (type == Boolean.class) {
            return List.of(true, false);
        }
        if (type.isEnum()) {
            return type.getEnumConstants().length <= MAX_CONSTANTS ? List.of(type.getEnumConstants()) : List.of();
        }
        if (type == Object.class) {
            return List.of(1L, "1");
        }
        Function<String, Object> reader = TextForms.reader(type);
        boolean takesDigits = Number.class.isAssignableFrom(type) || CharSequence.class.isAssignableFrom(type);
        return reader != null && takesDigits ? List.of(reader.apply("1")) : List.of();
    }

    /**
     * Whether some value may be sent as this text. A text that starts like the serialized samples may be the serialized
     * form of another value.
     */
    public boolean mayBe(String text) {
        String bytes = Bytes.of(text);
        return text.isEmpty()
                || text.equals("null")
                || sent.stream()
                        .anyMatch(known ->
                                complete ? known.equals(bytes) : known.isEmpty() || known.charAt(0) == bytes.charAt(0));
    }

    /**
     * The message that explains how the argument is sent.
     *
     * @param effect what follows for the script, such as {@code is never 'add'}
     */
    public String message(String effect) {
        String annotation = type.json() ? "@Json" : "@Serialized(\"" + type.serializer() + "\")";
        String first = sent.get(0);
        String form = first.matches("\\p{Print}{1,40}") ? "a text such as " + first : "bytes of its own";
        return argument.label() + " " + effect + ", because " + annotation + " sends it as " + form
                + ". Send it as plain text: @Arg " + (type.is(Object.class) ? "String" : type) + ".";
    }
}
