package io.github.redisscripts.internal.codec.replies;

import static io.github.redisscripts.internal.codec.replies.ResultSignature.checksum;
import static io.github.redisscripts.internal.codec.replies.ResultSignature.codesOf;

import io.github.redisscripts.internal.codec.replies.ResultSignature.Shape;
import io.github.redisscripts.internal.codec.replies.ResultSignature.Status;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.StatusSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Decides whether a stored reply means the same to the current method as it did under the stored signature. */
final class SignatureMatcher {

    private final ResultSignature signature;

    SignatureMatcher(ResultSignature signature) {
        this.signature = signature;
    }

    /** The current type as it must read this reply; null if the reply would now mean something else. */
    @Nullable ResultType typeFor(@Nullable Object reply, boolean resp3, ResultType now) {
        ResultType then = now.with(now.spec().withReply(signature.form()).withBareCodes(raised -> {
            Status stored = signature.statuses().get(codesOf(raised));
            return stored != null ? stored.bare() : raised.bare();
        }));
        Set<Decoder> byPosition = new HashSet<>();
        Reading trial = Reading.trial(resp3, byPosition);
        BiPredicate<Shape, Decoder> agree =
                (old, current) -> new Comparison(byPosition, new HashSet<>()).agree(old, current, false);
        ClassifiedReply classified = ClassifiedReply.of(reply, then, trial);
        StatusSpec status = classified.status();
        if (status == null) {
            new ReplyDecoder(then, "").trial(reply, trial);
            boolean same = signature.kind() == checksum(then.spec().kind().name())
                    && !mayBeRemovedStatus(classified, signature.statuses().keySet(), then.spec())
                    && agree.test(signature.value(), then.value().content());
            return same ? then : null;
        }
        Status stored = signature.statuses().get(codesOf(status));
        if (stored == null || !isSameStatus(stored, status, then.spec())) {
            return null;
        }
        // A constructor that the exception has gained since must not take the payload from the constructor that took
        // the payload before.
        List<RecordDecoder> all = then.constructorsOf(status);
        all.forEach(
                current -> new ReplyDecoder(then.withConstructors(status, List.of(current)), "").trial(reply, trial));
        List<RecordDecoder> kept = all.stream()
                .filter(current -> stored.constructors().stream().anyMatch(old -> agree.test(old, current)))
                .toList();
        boolean allKept = stored.constructors().stream()
                .allMatch(old -> kept.stream().anyMatch(current -> agree.test(old, current)));
        return allKept && kept.isEmpty() == all.isEmpty() ? then.withConstructors(status, kept) : null;
    }

    /**
     * A status may be renamed, but not to or from the name of another status, as when two statuses swap their codes.
     */
    private boolean isSameStatus(Status stored, StatusSpec status, ResultSpec spec) {
        int name = checksum(status.label());
        return name == stored.name()
                || (signature.statuses().values().stream().noneMatch(other -> other.name() == name)
                        && spec.statuses().stream().noneMatch(other -> checksum(other.label()) == stored.name()));
    }

    /**
     * Whether a reply that has no status now may have had a status earlier. The codes are the checksums in the receipt.
     */
    static boolean mayBeRemovedStatus(ClassifiedReply classified, Set<Integer> codes, ResultSpec spec) {
        return classified.mayBeStatus()
                && !spec.statuses().stream()
                        .map(ResultSignature::codesOf)
                        .toList()
                        .containsAll(codes);
    }

    /** Compares a stored type with a current type, given the records that the reply holds by position. */
    private record Comparison(Set<Decoder> byPosition, Set<List<Object>> seen) {

        /** Named components may be reordered, removed or, if optional, added. Removing and adding may be a rename. */
        boolean agree(Shape old, Decoder type, boolean withinPositional) {
            if (!seen.add(List.of(old, type, withinPositional))) {
                return true;
            }
            boolean positional =
                    withinPositional || (type instanceof ScalarDecoder document && document.mayBePositional());
            List<Integer> names =
                    type.parts().stream().map(part -> checksum(part.name())).toList();
            if (old.label() != checksum(type.label())
                    || ((positional || byPosition.contains(type))
                            && !names.equals(List.copyOf(old.parts().keySet())))) {
                return false;
            }
            boolean hasLostPart = !names.containsAll(old.parts().keySet());
            return type.parts().stream().allMatch(part -> {
                Shape before = old.parts().get(checksum(part.name()));
                return before != null
                        ? agree(before, part.decoder().content(), positional)
                        : !hasLostPart && !part.required();
            });
        }
    }
}
