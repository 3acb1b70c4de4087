package io.github.redisscripts.internal.codec.arguments;

import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.internal.contract.types.Property;
import io.github.redisscripts.internal.contract.types.RecordType;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The paths, such as {@code order.sentAt}, that a request's fingerprint leaves out. Remembers which paths have matched.
 */
final class IgnoredPaths {

    private static final int MAX_DEPTH = 16;

    private final Set<String> ignored;
    private final Set<String> unmatched;

    IgnoredPaths(Set<String> ignored) {
        this.ignored = ignored;
        this.unmatched = new LinkedHashSet<>(ignored);
    }

    /** Whether the path is ignored. The path then counts as matched. */
    boolean ignores(String path) {
        unmatched.remove(path);
        return ignored.contains(path);
    }

    /** A copy of the ignored paths that have matched no parameter or component so far. */
    Set<String> unmatched() {
        return new LinkedHashSet<>(unmatched);
    }

    /** Takes back the matches that were made since {@link #unmatched} returned these paths. */
    void restoreUnmatched(Set<String> paths) {
        unmatched.addAll(paths);
    }

    boolean hasAnyInside(String path) {
        return !inside(path).isEmpty();
    }

    void matchAllInside(String path) {
        inside(path).forEach(unmatched::remove);
    }

    private List<String> inside(String path) {
        return ignored.stream().filter(other -> other.startsWith(path + ".")).toList();
    }

    /** The JSON members that stand for the ignored paths inside this path. */
    CanonicalJson.Ignored jsonMembers(ValueType type, String path, JsonFormat format) {
        ValueType owner = innermost(type);
        RecordType record = owner.record();
        CanonicalJson.Ignored found = new CanonicalJson.Ignored(owner.raw());
        JsonFormat.Members members = format.membersOf(owner);
        for (Property component : record != null ? record.components() : List.<Property>of()) {
            String inner = path + "." + component.name();
            String member = members.nameOf(component);
            if (member == null) {
                // A component that the mapper leaves out is ignored anyway.
                if (members.areAllItsOwn()) {
                    ignores(inner);
                    matchAllInside(inner);
                }
            } else if (ignores(inner)) {
                found.members().add(member);
            } else if (hasAnyInside(inner)) {
                found.inside().put(member, jsonMembers(component.type(), inner, format));
            }
        }
        return found;
    }

    /** The type inside all {@code Optional}s, collections and maps, since a path does not name these. */
    static ValueType innermost(ValueType declared) {
        ValueType type = declared;
        for (int depth = 0; depth < MAX_DEPTH; depth++) {
            type = type.withoutOptional();
            if (type.raw().isArray() || Collection.class.isAssignableFrom(type.raw())) {
                type = type.element();
            } else if (Map.class.isAssignableFrom(type.raw())) {
                type = type.mapValue();
            }
        }
        return type;
    }
}
