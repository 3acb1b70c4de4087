package io.github.redisscripts.execution;

import io.github.redisscripts.transport.settings.Address;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a {@code MOVED} or an {@code ASK} sends a call. */
public record Redirect(boolean ask, Address address) {

    private static final Pattern FORM = Pattern.compile("(MOVED|ASK) [0-9]+ \\[?(\\S*?)]?:([0-9]{1,5})");

    /**
     * The redirect, or null if the error does not say where to go.
     *
     * @param from the node that sent it, whose host is meant when it names none
     */
    static @Nullable Redirect parse(String error, Address from) {
        Matcher parts = FORM.matcher(error);
        if (!parts.matches() || parts.group(2).equals("?")) {
            return null;
        }
        String host = parts.group(2).isEmpty() ? from.host() : parts.group(2);
        return new Redirect(parts.group(1).equals("ASK"), new Address(host, Integer.parseInt(parts.group(3))));
    }
}
