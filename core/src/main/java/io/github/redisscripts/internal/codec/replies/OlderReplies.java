package io.github.redisscripts.internal.codec.replies;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.contract.StatusSpec.BareCodes;
import io.github.redisscripts.internal.contract.types.Creator;
import io.github.redisscripts.internal.contract.types.RecordType;
import io.github.redisscripts.internal.contract.types.ValueType;
import io.github.redisscripts.internal.msgpack.LuaTable;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Reads the reply in a receipt of format 1 or 2. Format 2 holds a reply that Lua had already converted to arrays, and
 * checksums of the result type. Format 1 holds what the script gave to {@code EVAL}, and no signature.
 */
final class OlderReplies {

    /** Stood for a component whose Kotlin default applies. */
    private static final byte[] DEFAULT = "redis-scripts:default".getBytes(UTF_8);

    private static final int MAX_DEPTH = 16;

    private OlderReplies() {}

    /** The reply as format 3 would hold it. These formats have no note, and any RESP3 form counted. */
    static @Nullable Object upgrade(@Nullable Object reply) {
        if (reply instanceof List<?> elements) {
            return elements.stream().map(OlderReplies::upgrade).toList();
        }
        if (reply instanceof LuaTable table) {
            return new LuaTable(
                    table.pairs().stream().map(OlderReplies::upgrade).toList(), Set.copyOf(LuaTable.FORMS));
        }
        return reply instanceof byte[] text && Arrays.equals(text, DEFAULT) ? Creator.DEFAULT : reply;
    }

    /** The type as it read this reply then; null if the reply would now mean something else. */
    static @Nullable ResultType typeFor(@Nullable Object reply, byte[] signature, ResultType now) {
        ByteBuffer stored = ByteBuffer.wrap(signature);
        Reply form = stored.hasRemaining()
                ? SignatureFormat.formOf(stored.get())
                : now.spec().reply();
        // A RESULT without fields was a bare code, or under EITHER a tuple unless its code was negative.
        BareCodes ofResult = form == Reply.BARE ? BareCodes.ALL : BareCodes.NEGATIVE;
        ResultSpec spec = now.spec()
                .withReply(form)
                .withBareCodes(raised -> raised.bare() != BareCodes.NONE ? raised.bare() : ofResult);
        ResultType then = now.with(spec);
        if (!stored.hasRemaining()) {
            return then;
        }
        int value = stored.getInt();
        Map<Integer, Integer> meanings = new HashMap<>();
        while (stored.hasRemaining()) {
            meanings.put(stored.getInt(), stored.getInt());
        }
        ClassifiedReply classified = ClassifiedReply.of(reply, then, new Reading(false, false, null));
        StatusSpec status = classified.status();
        if (status != null) {
            return Objects.equals(meaningOf(status), meanings.get(ResultSignature.codesOf(status))) ? then : null;
        }
        String described = spec.kind() == ResultSpec.Kind.STATUS_TYPE ? "" : describe(spec.value(), List.of());
        boolean sameValue = value == ResultSignature.checksum(spec.kind() + " " + described);
        return sameValue && !SignatureMatcher.mayBeRemovedStatus(classified, meanings.keySet(), spec) ? then : null;
    }

    private static int meaningOf(StatusSpec status) {
        return ResultSignature.checksum(status.label()
                + status.creators().stream()
                        .map(creator -> describe(creator, List.of()))
                        .sorted()
                        .collect(Collectors.joining()));
    }

    /** Leaves out what a reply does not depend on: a record's own name, and whether a value may be missing. */
    private static String describe(ValueType declared, List<String> enclosing) {
        ValueType type = declared.withoutOptional();
        if (enclosing.contains(type.identity()) || enclosing.size() > MAX_DEPTH) {
            return "...";
        }
        List<String> within =
                Stream.concat(enclosing.stream(), Stream.of(type.identity())).toList();
        String format = formatOf(type);
        RecordType record = type.record();
        if (record != null) {
            return format + describe(record.creator(), within);
        }
        if (type.isList() && !type.is(byte[].class)) {
            return format + "[" + describe(type.element(), within) + "]";
        }
        if (Map.class.isAssignableFrom(type.raw())) {
            return format + "{" + describe(type.mapKey(), within) + ":" + describe(type.mapValue(), within) + "}";
        }
        ChronoUnit unit = type.unit();
        return format
                + ClassUtils.resolvePrimitiveIfNecessary(type.raw()).getSimpleName()
                + (unit != null ? " " + unit.name() : "");
    }

    private static String describe(Creator creator, List<String> enclosing) {
        return creator.parameters().stream()
                .map(parameter -> parameter.name() + ":" + describe(parameter.type(), enclosing))
                .collect(Collectors.joining(",", "(", ")"));
    }

    private static String formatOf(ValueType type) {
        if (type.json()) {
            return "json ";
        }
        if (type.serializer() != null) {
            return "serialized ";
        }
        return type.fields() ? "fields " : "";
    }
}
