package io.github.redisscripts.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.regex.Pattern;

/** Redis's commands and replies about function libraries. */
final class Libraries {

    private static final Pattern EXISTS = Pattern.compile("ERR Library '\\w+' already exists");

    private Libraries() {}

    /** A library's name holds the hash of its content, so one that exists is the right one. */
    static boolean existed(ErrorReply loadFailure) {
        return EXISTS.matcher(loadFailure.text()).matches();
    }

    static List<byte[]> listCommand(String prefix) {
        return Resp.words("FUNCTION", "LIST", "LIBRARYNAME", prefix + "*");
    }

    /** The names in the reply to {@link #listCommand}; each entry starts with {@code library_name} and the name. */
    static List<String> names(List<?> reply) {
        return reply.stream()
                .map(library -> new String((byte[]) ((List<?>) library).get(1), UTF_8))
                .toList();
    }
}
