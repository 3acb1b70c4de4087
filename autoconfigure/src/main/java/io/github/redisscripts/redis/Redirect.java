package io.github.redisscripts.redis;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a {@code MOVED} or an {@code ASK} sends a call. */
record Redirect(boolean ask, String host, int port) {

    static final String OBSTACLE = "its slot was moving to another node";

    static final Pattern FORM = Pattern.compile("(MOVED|ASK) ([0-9]{1,5}) (\\S*):([0-9]{1,5})");

    /** The redirect, or null when the error is not one for this slot, and so came from the script. */
    static @Nullable Redirect parse(String error, int slot, Link from) {
        Matcher parts = FORM.matcher(error);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) != slot) {
            return null;
        }
        // No host means the one that answered.
        String host = parts.group(3).isEmpty() ? from.host() : parts.group(3);
        return new Redirect(parts.group(1).equals("ASK"), host, Integer.parseInt(parts.group(4)));
    }
}
