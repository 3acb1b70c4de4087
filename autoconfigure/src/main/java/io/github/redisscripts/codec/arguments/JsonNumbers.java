package io.github.redisscripts.codec.arguments;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Finds the long numerals in a JSON text. The text may be any {@code String} argument, so no mapper is at hand. */
final class JsonNumbers {

    private JsonNumbers() {}

    /**
     * Visits each numeral that has more than {@code length} characters.
     *
     * @param visitor gets the numeral, and the names of the fields that it stands in, outermost first
     */
    static void longerThan(int length, byte[] json, BiConsumer<String, List<String>> visitor) {
        // For each open object or array, where the name of its current field starts; -1 while it has none.
        List<Integer> names = new ArrayList<>();
        int lastString = -1;
        for (int at = 0; at < json.length; ) {
            int start = at++;
            switch (json[start]) {
                case '"' -> {
                    lastString = start;
                    at = closingQuote(json, start) + 1;
                }
                case '{', '[' -> names.add(-1);
                case '}', ']', ':' -> {
                    if (!names.isEmpty()) {
                        names.remove(names.size() - 1);
                    }
                    if (json[start] == ':') {
                        names.add(lastString);
                    }
                }
                default -> {
                    while (isInNumeral(json[start]) && at < json.length && isInNumeral(json[at])) {
                        at++;
                    }
                    if (at - start > length) {
                        visitor.accept(new String(json, start, at - start, US_ASCII), namesAt(names, json));
                    }
                }
            }
        }
    }

    private static List<String> namesAt(List<Integer> quotes, byte[] json) {
        return quotes.stream()
                .filter(quote -> quote >= 0)
                .map(quote -> new String(json, quote + 1, closingQuote(json, quote) - quote - 1, UTF_8))
                .toList();
    }

    private static int closingQuote(byte[] json, int opening) {
        int at = opening + 1;
        while (at < json.length && json[at] != '"') {
            at += json[at] == '\\' ? 2 : 1;
        }
        return Math.min(at, json.length);
    }

    private static boolean isInNumeral(byte next) {
        return (next >= '0' && next <= '9') || next == '-' || next == '+' || next == '.' || next == 'e' || next == 'E';
    }
}
