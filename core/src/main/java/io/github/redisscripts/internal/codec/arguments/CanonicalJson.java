package io.github.redisscripts.internal.codec.arguments;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisscripts.internal.codec.JsonLibrary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The canonical bytes of the JSON that the application's mapper writes. The order of members and of sets, the scale of
 * numbers, white space and escapes do not count.
 *
 * <p>Jackson's own parser is not used, because it refuses long strings and keeps only one of two members with one name.
 */
final class CanonicalJson {

    private static final int MAX_DEPTH = 1000;
    private static final Pattern NUMERAL = Pattern.compile("-?[0-9]++(\\.[0-9]++)?([eE][-+]?[0-9]++)?");

    private final byte[] json;

    private final Map<Integer, Object> sources;

    private final CanonicalBuffer out = new CanonicalBuffer();
    private int at;

    private CanonicalJson(WrittenJson written) {
        this.json = written.bytes();
        this.sources = written.sources();
    }

    static byte[] of(Object value, JsonLibrary.TracingWriter writer, @Nullable Ignored ignored) {
        CanonicalJson document = new CanonicalJson(WrittenJson.of(value, writer, ignored != null));
        try {
            document.value(ignored, 0);
            document.skipSpace();
            if (document.at == document.json.length) {
                return document.out.valueAt(0);
            }
        } catch (IndexOutOfBoundsException | IllegalArgumentException ex) {
            // A @JsonRawValue may hold any text, and a mapper may be set to write what is not JSON.
        }
        return CanonicalBytes.tagged('?', document.json);
    }

    private void value(@Nullable Ignored ignored, int depth) {
        require(depth <= MAX_DEPTH);
        byte first = peek();
        at++;
        switch (first) {
            case '{' -> object(ignored, depth + 1);
            case '[' -> array(ignored, depth + 1);
            case '"' -> string();
            default -> literal(--at);
        }
    }

    private void object(@Nullable Ignored ignored, int depth) {
        // Any other object is a map or a wrapper with a type's name, and the owner may be inside it.
        Ignored own = ignored != null && ignored.owner.isInstance(sources.get(at)) ? ignored : null;
        int start = out.open();
        int content = out.size();
        List<Member> members = new ArrayList<>();
        for (boolean first = true; hasNext('}', first); first = false) {
            require(take('"'));
            int name = out.size();
            int nameInJson = at;
            string();
            String text = own != null ? unescape(nameInJson, at - 1) : "";
            require(take(':'));
            int value = out.size();
            value(own != null ? own.inside.get(text) : ignored, depth);
            if (own != null && own.members.contains(text)) {
                out.truncate(name);
            } else {
                members.add(new Member(out.prefixAt(name), name, value, out.size()));
            }
        }
        int unsorted = out.size();
        members.sort(this::compareNames);
        copyMembers(members);
        out.remove(content, unsorted);
        out.close(start, '{');
    }

    private int compareNames(Member one, Member other) {
        int byPrefix = Long.compareUnsigned(one.namePrefix, other.namePrefix);
        return byPrefix != 0 ? byPrefix : out.compare(one.name, other.name);
    }

    private void copyMembers(List<Member> sorted) {
        int lastValue = 0;
        for (int i = 0; i < sorted.size(); i++) {
            Member member = sorted.get(i);
            if (i > 0 && compareNames(sorted.get(i - 1), member) == 0) {
                // If two members have the same name, a JSON reader keeps the last member, so their order matters.
                byte[] both = CanonicalBytes.pair(out.valueAt(lastValue), out.valueAt(member.value));
                out.truncate(lastValue);
                out.add('2', both, 0, both.length);
            } else {
                lastValue = out.size() + member.value - member.name;
                out.copy(member.name, member.end);
            }
        }
    }

    private void array(@Nullable Ignored ignored, int depth) {
        boolean isSet = sources.get(at) instanceof Set;
        int start = out.open();
        int content = out.size();
        for (boolean first = true; hasNext(']', first); first = false) {
            value(ignored, depth);
        }
        if (isSet) {
            int unsorted = out.size();
            IntStream.iterate(content, element -> element < unsorted, out::endOf)
                    .boxed()
                    .sorted(out::compare)
                    .forEach(element -> out.copy(element, out.endOf(element)));
            out.remove(content, unsorted);
        }
        out.close(start, '[');
    }

    private void string() {
        int start = at;
        boolean escaped = false;
        int end = start;
        for (; json[end] != '"'; end++) {
            if (json[end] == '\\') {
                escaped = true;
                end++;
            }
        }
        at = end + 1;
        if (escaped) {
            out.add(CanonicalBytes.text('s', unescape(start, end)));
        } else {
            out.add('s', json, start, end);
        }
    }

    private String unescape(int start, int end) {
        StringBuilder text = new StringBuilder(end - start);
        int plain = start;
        for (int i = start; i < end; i = Math.max(i + 1, plain)) {
            if (json[i] == '\\') {
                text.append(new String(json, plain, i - plain, UTF_8));
                boolean hex = json[i + 1] == 'u';
                text.append(
                        hex
                                ? (char) Integer.parseInt(new String(json, i + 2, 4, ISO_8859_1), 16)
                                : "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(json[i + 1])));
                plain = i + (hex ? 6 : 2);
            }
        }
        return text.append(new String(json, plain, end - plain, UTF_8)).toString();
    }

    /** A number, {@code true}, {@code false} or {@code null}. */
    private void literal(int start) {
        int endOfDigits = start;
        while (endOfDigits < json.length && json[endOfDigits] >= '0' && json[endOfDigits] <= '9') {
            endOfDigits++;
        }
        at = endOfDigits;
        while (at < json.length && json[at] > ' ' && json[at] != ',' && json[at] != ']' && json[at] != '}') {
            at++;
        }
        boolean digits = at == endOfDigits;
        require(at > start);
        // Most integers have no zero to drop, and so are their own numeral.
        if (digits && json[start] != '0' && json[at - 1] != '0') {
            out.add('n', json, start, at);
            return;
        }
        String text = new String(json, start, at - start, ISO_8859_1);
        if (digits || NUMERAL.matcher(text).matches()) {
            out.add(CanonicalBytes.text('n', CanonicalBytes.withoutScale(text)));
        } else {
            out.add('l', json, start, at);
        }
    }

    private boolean hasNext(char closing, boolean first) {
        if (take(closing)) {
            return false;
        }
        require(first || take(','));
        return true;
    }

    private boolean take(char expected) {
        if (peek() != expected) {
            return false;
        }
        at++;
        return true;
    }

    /** The next byte that is not white space. Most JSON has no white space, so one test saves entering the loop. */
    private byte peek() {
        if (json[at] <= ' ') {
            skipSpace();
        }
        return json[at];
    }

    private void skipSpace() {
        while (at < json.length && (json[at] == ' ' || json[at] == '\n' || json[at] == '\r' || json[at] == '\t')) {
            at++;
        }
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new IllegalArgumentException();
        }
    }

    /** The positions of an object's member in the buffer. The prefix of its name makes sorting faster. */
    private record Member(long namePrefix, int name, int value, int end) {}

    /**
     * What is ignored in the JSON objects of one class.
     *
     * @param inside by the name of a member that is only partly ignored
     */
    record Ignored(Class<?> owner, Set<String> members, Map<String, Ignored> inside) {

        Ignored(Class<?> owner) {
            this(owner, new HashSet<>(), new HashMap<>());
        }
    }
}
