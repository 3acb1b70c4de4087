package io.github.redisscripts.internal.client.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server's reply to {@code HELLO}, which no ACL can deny. It has no fields if the server lacks that command. */
public record Hello(List<?> fields) {

    public static final Hello NONE = new Hello(List.of());

    public static Hello of(Result reply) {
        return new Hello(reply.elements());
    }

    public boolean saysReplica() {
        return "replica".equals(field("role"));
    }

    /** Whether the server claims to be Redis or Valkey. Dragonfly says so too, but adds a field of its own. */
    public boolean isRedisOrValkey() {
        return field("server") != null && field("dragonfly_version") == null;
    }

    /** Whether the server claims to be Redis or Valkey, in version 6.2 or later. */
    public boolean isSupportedVersion() {
        String version = field("version");
        return isRedisOrValkey() && version != null && !isBefore62(version);
    }

    public static boolean isBefore62(String version) {
        return version.matches("([1-5]|6\\.0)\\..*");
    }

    private @Nullable String field(String name) {
        for (int i = 0; i + 1 < fields.size(); i += 2) {
            if (Result.Value.textOf(fields.get(i)).equals(name)) {
                return Result.Value.textOf(fields.get(i + 1));
            }
        }
        return null;
    }
}
