package io.github.redisscripts.internal.check.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.check.facts.ReturnedCode;
import io.github.redisscripts.internal.codec.replies.ListDecoder;
import io.github.redisscripts.internal.codec.replies.MapDecoder;
import io.github.redisscripts.internal.codec.replies.RecordDecoder;
import io.github.redisscripts.internal.codec.replies.ReplyDecoder;
import io.github.redisscripts.internal.codec.replies.ValueDecoder;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.lua.commands.ReplyType;
import io.github.redisscripts.internal.lua.values.Origin;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.Value;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a returned table that the result type would read wrongly, such as single values that it would read as pairs.
 */
final class Misreadings {

    /** These commands reply with single values, unless the command table says that the call asks for pairs. */
    private static final Set<String> SINGLE_VALUES = Set.of(
            "HMGET",
            "MGET",
            "ZMSCORE",
            "SMISMEMBER",
            "SMEMBERS",
            "SPOP",
            "SRANDMEMBER",
            "SINTER",
            "SUNION",
            "SDIFF",
            "HKEYS",
            "HVALS",
            "ZRANGE",
            "ZREVRANGE",
            "ZRANGEBYSCORE",
            "ZREVRANGEBYSCORE");

    /** A list holds pairs only if the application has pushed them so. */
    private static final Set<String> LIST_ELEMENTS = Set.of("LRANGE", "LPOP", "RPOP");

    private Misreadings() {}

    /** The message for a table that the result type would read wrongly, or null. */
    static @Nullable String in(ReplyPart part, ReplyDecoder decoder) {
        Value value = part.type().truthy().certain();
        Table table = value.table();
        if (table == null || part.place().holdsTuple(table) || table.isModified()) {
            return null;
        }
        boolean alone = part.place().whole() && table.elements().size() == 1 && table.reply() == null;
        Object code = alone ? ReturnedCode.codeOf(table.element(1).certain()) : null;
        if (code != null) {
            StatusSpec status = decoder.statusIn(code instanceof String text ? text.getBytes(UTF_8) : code);
            if (status != null) {
                return "The method expects a bare reply, so a code inside a table does not give " + status.label()
                        + ". Return the code itself, or set reply = Reply.TUPLE or Reply.EITHER.";
            }
        }
        ValueDecoder expected = part.place().expected();
        return expected == null ? null : ofCommandReply(value, table, expected);
    }

    private static @Nullable String ofCommandReply(Value value, Table table, ValueDecoder place) {
        if (!(value.origin() instanceof Origin.Replied reply)) {
            return null;
        }
        boolean pairs = table.reply() instanceof ReplyType.Pairs;
        boolean values = !pairs && SINGLE_VALUES.contains(reply.command());
        if (place.content() instanceof RecordDecoder record) {
            if (record.readsPairs()) {
                return values
                        ? "These are values without their names, and " + place.type()
                                + " has @Fields. Return pairs, as HGETALL does, "
                                + "or remove @Fields to read them by position."
                        : null;
            }
            return pairs && !reply.command().startsWith("Z")
                    ? "These are field and value pairs, but " + place.type()
                            + " is read by position, so it would take the names " + "for values. Put @Fields on "
                            + record.name() + "."
                    : null;
        }
        RecordDecoder pair = place.content() instanceof ListDecoder list ? list.pair() : null;
        if (pair != null && pair.hasConverter()) {
            return pairs
                    ? "These are pairs, but " + pair.name() + " has a Converter, which would get each string alone. "
                            + "Declare a Map, or a record that has no converter."
                    : null;
        }
        if (pair != null && (values || LIST_ELEMENTS.contains(reply.command()))) {
            return "These are single values, and " + place.type() + " would read them as pairs. Ask for pairs, as "
                    + "WITHSCORES does, or put @Json on the element type if each value is JSON.";
        }
        return values && place.content() instanceof MapDecoder
                ? "These are values without their names, so " + place.type()
                        + " would take every second value for a key. " + "Declare a List or a record."
                : null;
    }
}
