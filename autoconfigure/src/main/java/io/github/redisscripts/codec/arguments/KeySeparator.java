package io.github.redisscripts.codec.arguments;

import io.github.redisscripts.codec.ConversionFailure;

/**
 * The fixed text between two values of a key. If the first value could hold it, {@code a:<x>:<y>} would give one key
 * for {@code ("1:2", "3")} and {@code ("1", "2:3")}.
 */
final class KeySeparator {

    /** The id with which {@code unchecked} allows such values. */
    static final String RULE = "ambiguous-key";

    private final byte[] text;

    KeySeparator(byte[] text) {
        this.text = text;
    }

    /** Refuses a value unless the separator first appears where the value ends. */
    void check(byte[] value) {
        for (int start = 0; start < value.length; start++) {
            if (value[start] == text[0] && appearsAt(start, value)) {
                // The separator is not quoted: it may hold the value of a configuration property.
                throw new ConversionFailure("holds the text that follows it in the key template, so other values could"
                        + " give the same key. Use another separator, or allow it with unchecked = \"" + RULE + "\"");
            }
        }
    }

    // The match may run on into the separator itself, as "a:" does before "::".
    private boolean appearsAt(int start, byte[] value) {
        for (int i = 0; i < text.length; i++) {
            int at = start + i;
            if (text[i] != (at < value.length ? value[at] : text[at - value.length])) {
                return false;
            }
        }
        return true;
    }
}
