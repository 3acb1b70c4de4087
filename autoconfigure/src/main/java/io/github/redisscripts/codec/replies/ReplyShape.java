package io.github.redisscripts.codec.replies;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known at startup about a reply, after Redis has converted it from Lua: {@code false} is nil, {@code true} is
 * 1, and a status is text.
 */
public sealed interface ReplyShape {

    /** Any reply, nil included. */
    ReplyShape ANY = new Any();

    ReplyShape NIL = new Nil();
    ReplyShape INTEGER = new Int(null);
    ReplyShape TEXT = new Text(null, false);

    /** A string that spells some number. */
    ReplyShape NUMBER_TEXT = new Text(null, true);

    static ReplyShape integer(long value) {
        return new Int(value);
    }

    static ReplyShape text(String value) {
        return new Text(value, false);
    }

    static ReplyShape anyOf(List<ReplyShape> choices) {
        return choices.size() == 1 ? choices.get(0) : new AnyOf(List.copyOf(choices));
    }

    /** An array of exactly these elements. */
    static Array tuple(List<ReplyShape> elements) {
        return array(elements, elements.size(), null);
    }

    static Array array(List<ReplyShape> elements, int least, @Nullable ReplyShape rest) {
        return new Array(List.copyOf(elements), least, rest, Layout.UNKNOWN);
    }

    /** An array of any length. */
    static Array listOf(ReplyShape element, Layout layout) {
        return new Array(List.of(), 0, element, layout);
    }

    record Any() implements ReplyShape {}

    record AnyOf(List<ReplyShape> choices) implements ReplyShape {}

    record Nil() implements ReplyShape {}

    /** The value is null where it is not known. */
    record Int(@Nullable Long value) implements ReplyShape {}

    /** The value is null where it is not known. */
    record Text(@Nullable String value, boolean numeric) implements ReplyShape {}

    /**
     * An array.
     *
     * @param elements the shapes of its first elements, where it has them
     * @param least the number of elements that it certainly has; a nil in the Lua table may have cut off the others
     * @param rest the shape of any further elements, or null when there are none
     */
    record Array(
            List<ReplyShape> elements, int least, @Nullable ReplyShape rest, Layout layout) implements ReplyShape {

        public Array withLayout(Layout known) {
            return new Array(elements, least, rest, known);
        }

        int most() {
            return rest != null ? Integer.MAX_VALUE : elements.size();
        }

        ReplyShape at(int index) {
            return index < elements.size() ? elements.get(index) : rest != null ? rest : NIL;
        }

        boolean isOdd() {
            return least == most() && least % 2 != 0;
        }

        /** The elements after the first. */
        Array tail() {
            return array(elements.subList(Math.min(1, elements.size()), elements.size()), Math.max(0, least - 1), rest);
        }
    }

    /** What the elements of a command's reply mean. */
    enum Layout {
        UNKNOWN,
        /** Field and value pairs, as from {@code HGETALL}. */
        FIELDS,
        /** Member and score pairs, as from {@code WITHSCORES}. */
        SCORES,
        /** Single values that are certainly not pairs, as from {@code HMGET}. */
        VALUES,
        /** The elements of a list, as from {@code LRANGE}. They are pairs only if the application pushed them so. */
        LIST
    }
}
