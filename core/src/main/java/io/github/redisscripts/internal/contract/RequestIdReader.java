package io.github.redisscripts.internal.contract;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.RequestId;
import java.time.Duration;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotationUtils;

/**
 * Reads a {@code @RequestId}. Its scope and key name the receipts, so that no other edit of the method can lose them.
 */
record RequestIdReader(RequestId id, KeyReader keys, AttributeReader attributes, Consumer<String> problems) {

    /**
     * Redis refuses a huge expiry time, and would do so only after the script has run. This limit is far below that.
     */
    private static final Duration LONGEST_KEEP = Duration.ofDays(36_500);

    private static final List<Class<?>> TIMES = List.of(TemporalAccessor.class, Date.class, Calendar.class);

    /** @param method such as {@code Wallets.credit} */
    Guarantee.@Nullable CallerId read(String method, CallInput input, List<CallInput> parameters) {
        String written = id.value().isEmpty() ? id.scope() : id.value();
        String scope = attributes.text(written);
        if (!id.scope().isEmpty() && !id.scope().equals(written)) {
            problems.accept("@RequestId sets both value and scope. They are aliases, so keep only one.");
        }
        if (written.isEmpty() || (id.key().isEmpty() && keys.declaredCount() > 1)) {
            problems.accept(whatIsMissing(written, method));
        } else if (scope.isEmpty()) {
            problems.accept("The scope of @RequestId, \"" + written + "\", is empty.");
        }
        Duration keep = keep();
        KeySpec key = key();
        if (key == null) {
            return null;
        }
        Stream<CallInput> inKeys = Stream.concat(Stream.of(key), keys.layout().entries().stream())
                .flatMap(KeySpec::placeholders)
                .map(KeySpec.Placeholder::input);
        List<CallInput> compared = Stream.concat(parameters.stream(), inKeys)
                .distinct()
                .filter(other -> !other.equals(input))
                .toList();
        return new Guarantee.CallerId(
                input, keep, scope, key, compared, new LinkedHashSet<>(List.of(id.ignore())), keys.formatOneKeys(key));
    }

    /**
     * The message offers an annotation with the method's name and its first key, which named the receipts of format 1.
     */
    private String whatIsMissing(String scope, String method) {
        List<String> written = new ArrayList<>(List.of("value = \"" + (scope.isEmpty() ? method : scope) + "\""));
        List<String> advice = new ArrayList<>();
        List<KeySpec> candidates =
                keys.usable().stream().filter(key -> !key.spreads()).toList();
        if (!id.key().isEmpty()) {
            written.add("key = \"" + id.key() + "\"");
        } else if (keys.declaredCount() > 1 && !candidates.isEmpty()) {
            KeySpec first = candidates.get(0);
            written.add("key = \"" + requireNonNullElse(first.name(), "first") + "\"");
            if (first.name() == null) {
                advice.add("Give the @Key \"" + first.template() + "\" that name, with name = \"first\".");
            }
            if (candidates.size() > 1) {
                advice.add(
                        "That is the method's first key. If the method is in use and you have just added or moved a key,"
                                + " name the key that it had before.");
            }
        }
        if (id.ignore().length > 0) {
            written.add("ignore = {\"" + String.join("\", \"", id.ignore()) + "\"}");
        }
        if (!id.keep().equals(AnnotationUtils.getDefaultValue(id, "keep"))) {
            written.add("keep = \"" + id.keep() + "\"");
        }
        String problem = scope.isEmpty()
                ? "@RequestId needs a scope: a fixed name for the operation, under which its ids are remembered."
                : "@RequestId needs a key, because the method and its interface declare several.";
        return problem + " Write:\n@RequestId(" + String.join(", ", written) + ")"
                + (advice.isEmpty() ? "" : "\n" + String.join(" ", advice));
    }

    private @Nullable KeySpec key() {
        KeySpec key = keys.named(id.key());
        if (key == null) {
            if (!id.key().isEmpty()) {
                problems.accept(
                        "@RequestId names the key '" + id.key() + "', but the keys that the method can fill are: "
                                + keys.usable().stream()
                                        .map(other -> requireNonNullElse(other.name(), "one without a name"))
                                        .collect(Collectors.joining(", "))
                                + ".");
            }
            return null;
        }
        String start = "The key of @RequestId, \"" + key.template() + "\", ";
        if (key.spreads()) {
            problems.accept(start + "is a spread, which may be empty. Name a @Key that does not spread.");
        }
        key.placeholders().forEach(value -> {
            String risk =
                    ", so a repeat could get another key, and run again. Name another key; the script need not read it.";
            if (isTime(value)) {
                problems.accept(start + "holds the date or time <" + value.path() + ">" + risk
                        + " If no repeat can change that value, pass it as a String.");
            } else if (Stream.of(id.ignore()).anyMatch(path -> overlap(path + ".", value.path() + "."))) {
                problems.accept(start + "holds <" + value.path() + ">, which is ignored" + risk);
            }
        });
        return key;
    }

    /** A part of a time counts too, as in {@code <now.year>}. */
    private static boolean isTime(KeySpec.Placeholder value) {
        return value.types().anyMatch(type -> TIMES.stream().anyMatch(time -> time.isAssignableFrom(type.raw())));
    }

    private static boolean overlap(String first, String second) {
        return first.startsWith(second) || second.startsWith(first);
    }

    private Duration keep() {
        if (attributes.text(id.keep()).isEmpty()) {
            problems.accept("The keep of @RequestId is empty. Give a duration such as \"24h\".");
        }
        Duration keep = attributes.duration("keep", id.keep(), "\"24h\" or \"7d\"");
        if (keep == null) {
            return Duration.ZERO;
        }
        if (keep.compareTo(Duration.ofSeconds(1)) < 0 || keep.compareTo(LONGEST_KEEP) > 0) {
            problems.accept("The keep \"" + attributes.text(id.keep()) + "\" must be from 1s to "
                    + LONGEST_KEEP.toDays() + "d. A number with no unit counts milliseconds.");
        }
        return keep;
    }
}
