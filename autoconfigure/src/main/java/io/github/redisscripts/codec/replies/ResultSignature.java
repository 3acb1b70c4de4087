package io.github.redisscripts.codec.replies;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.Reply;
import io.github.redisscripts.contract.ResultSpec;
import io.github.redisscripts.contract.StatusSpec;
import io.github.redisscripts.contract.types.Creator;
import io.github.redisscripts.contract.types.RecordType;
import io.github.redisscripts.contract.types.ValueType;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * What a method's replies mean, in a few bytes that a receipt keeps. A stored reply is only positions and codes, so a
 * later version of the method must not read it unless it would mean the same. This is stored data: see
 * docs/exactly-once.md before changing it.
 *
 * @param value the checksum of the result's own type
 * @param statuses from the checksum of each status's codes to that of its meaning
 */
record ResultSignature(Reply reply, int value, Map<Integer, Integer> statuses) {

    private static final int MAX_DEPTH = 16;

    static ResultSignature of(ResultSpec spec) {
        Map<Integer, Integer> statuses = new LinkedHashMap<>();
        spec.statuses().forEach(status -> statuses.putIfAbsent(codesOf(status), meaningOf(status)));
        String value = spec.kind() == ResultSpec.Kind.STATUS_TYPE ? "" : describe(spec.value(), new ArrayList<>());
        return new ResultSignature(spec.reply(), checksum(spec.kind() + " " + value), statuses);
    }

    static ResultSignature parse(byte[] stored) {
        ByteBuffer bytes = ByteBuffer.wrap(stored);
        Reply reply = switch (bytes.get()) {
            case 'T' -> Reply.TUPLE;
            case 'E' -> Reply.EITHER;
            default -> Reply.BARE;
        };
        int value = bytes.getInt();
        Map<Integer, Integer> statuses = new LinkedHashMap<>();
        while (bytes.hasRemaining()) {
            statuses.put(bytes.getInt(), bytes.getInt());
        }
        return new ResultSignature(reply, value, statuses);
    }

    byte[] bytes() {
        ByteBuffer bytes = ByteBuffer.allocate(1 + Integer.BYTES * (1 + 2 * statuses.size()));
        bytes.put((byte) reply.name().charAt(0)).putInt(value);
        statuses.forEach((codes, meaning) -> bytes.putInt(codes).putInt(meaning));
        return bytes.array();
    }

    /**
     * Whether a reply that was stored under this signature means the same under the current one.
     *
     * @param status what the reply's code means now; null if the reply is read as a value
     * @param mayBeCode whether a status that has since been removed could have taken the reply
     */
    boolean agreesWith(ResultSignature current, @Nullable StatusSpec status, boolean mayBeCode) {
        if (status != null) {
            return Integer.valueOf(meaningOf(status)).equals(statuses.get(codesOf(status)));
        }
        return value == current.value
                && (!mayBeCode || current.statuses.keySet().containsAll(statuses.keySet()));
    }

    private static int codesOf(StatusSpec status) {
        return checksum(status.codes().toString());
    }

    private static int meaningOf(StatusSpec status) {
        return checksum(status.label()
                + status.creators().stream()
                        .map(creator -> describe(creator, new ArrayList<>()))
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
        String format =
                type.json() ? "json " : type.serializer() != null ? "serialized " : type.fields() ? "fields " : "";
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

    private static int checksum(String text) {
        CRC32 crc = new CRC32();
        crc.update(text.getBytes(UTF_8));
        return (int) crc.getValue();
    }
}
