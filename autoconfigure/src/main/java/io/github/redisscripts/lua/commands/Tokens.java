package io.github.redisscripts.lua.commands;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words and signs of one part of a line in {@code commands.txt}. */
final class Tokens {

    private static final Pattern TOKEN = Pattern.compile("-?\\d+\\.\\.\\d*(?::[a-z-]+)?|\\.\\.\\.|[\\w+=~:-]+|\\S");

    private final String text;
    private final Deque<String> remaining = new ArrayDeque<>();

    Tokens(String text) {
        this.text = text;
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            remaining.add(token.group());
        }
    }

    /** Whether a sequence ends here. */
    boolean atEnd() {
        return remaining.isEmpty() || "|)]}".contains(remaining.element());
    }

    String next() {
        return remaining.remove();
    }

    boolean take(String token) {
        return token.equals(remaining.peek()) && remaining.remove(token);
    }

    void expect(String token) {
        if (!take(token)) {
            throw new IllegalStateException("commands.txt lacks a " + token + " in: " + text);
        }
    }

    void expectNoMore() {
        if (!remaining.isEmpty()) {
            throw new IllegalStateException("commands.txt has a stray " + remaining.element() + " in: " + text);
        }
    }
}
