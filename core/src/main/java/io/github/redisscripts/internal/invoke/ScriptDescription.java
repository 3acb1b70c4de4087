package io.github.redisscripts.internal.invoke;

import io.github.redisscripts.Reply;
import io.github.redisscripts.internal.check.Problem;
import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.ArgumentSpec;
import io.github.redisscripts.internal.contract.Guarantee;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.contract.ResultSpec;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.definition.Definition;
import io.github.redisscripts.internal.program.Program;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.format.annotation.DurationFormat;
import org.springframework.format.datetime.standard.DurationFormatterUtils;

/**
 * One method as an operator reads it. It holds declarations only.
 *
 * @param sha the script's SHA; null in function mode
 * @param function the name of the function and its library; null in script mode
 * @param keys all keys that are sent. Templates are as written, with {@code ${...}} unresolved
 * @param returns the result's type, without the future, {@code Mono}, {@code Receipt} or {@code ScriptCall} around it
 * @param statuses in the order in which they are tried
 */
public record ScriptDescription(
        String method,
        String connectionFactory,
        String file,
        @Nullable String sha,
        @Nullable String function,
        List<KeyEntry> keys,
        List<ArgumentEntry> arguments,
        String returns,
        Reply reply,
        List<StatusEntry> statuses,
        boolean readOnly,
        boolean idempotent,
        GuaranteeEntry guarantee,
        List<String> flags,
        String timeout,
        List<String> warnings) {

    static ScriptDescription of(ScriptMethod method, String factory) {
        Definition definition = method.definition();
        MethodContract contract = definition.contract();
        Program program = method.program();
        String sha = program.isFunction() ? null : program.id();
        String function = program.isFunction() ? program.id() : null;
        return new ScriptDescription(
                contract.name(),
                factory,
                definition.script().name(),
                sha,
                function,
                keysOf(contract),
                argumentsOf(contract),
                nameOf(contract.result()),
                contract.result().reply(),
                contract.result().statuses().stream()
                        .map(status -> new StatusEntry(
                                status.codes().toString(), status.label(), status instanceof StatusSpec.Raised))
                        .toList(),
                contract.readOnly(),
                contract.idempotent(),
                GuaranteeEntry.of(contract.guarantee()),
                Objects.requireNonNullElse(definition.script().flags(), List.of()),
                method.timeout().toMillis() + "ms",
                definition.warnings().stream().map(Problem::report).toList());
    }

    private static List<KeyEntry> keysOf(MethodContract contract) {
        List<KeyEntry> keys = new ArrayList<>();
        contract.keys().forEach(key -> keys.add(new KeyEntry(key.name(), key.template(), key.spreads())));
        if (contract.guarantee().kind() == Guarantee.Kind.EXACTLY_ONCE) {
            keys.add(new KeyEntry(null, "(the key of the receipt)", false));
        }
        return keys;
    }

    private static List<ArgumentEntry> argumentsOf(MethodContract contract) {
        List<ArgumentEntry> arguments = new ArrayList<>();
        contract.arguments().forEach(argument -> arguments.add(ArgumentEntry.of(argument)));
        if (contract.keyLayout().needsSizes() || contract.argumentLayout().needsSizes()) {
            arguments.add(ArgumentEntry.added("(the sizes of the spreads)"));
        }
        if (contract.guarantee().kind() == Guarantee.Kind.EXACTLY_ONCE) {
            arguments.add(ArgumentEntry.added("(the claim on the receipt)"));
        }
        return arguments;
    }

    private static String nameOf(ResultSpec result) {
        if (result.kind() == ResultSpec.Kind.SCRIPT_RESULT) {
            return "ScriptResult<" + result.value() + ">";
        }
        return result.optional()
                ? "Optional<" + result.value() + ">"
                : result.value().toString();
    }

    /**
     * How often the script may run for one call.
     *
     * @param kind {@code at-most-once}, {@code idempotent}, {@code read-only} or {@code exactly-once}
     * @param requestId null unless the caller gives the id
     */
    public record GuaranteeEntry(String kind, @Nullable RequestIdEntry requestId, int replicas) {

        static GuaranteeEntry of(Guarantee guarantee) {
            Guarantee.CallerId id = guarantee.callerId();
            return new GuaranteeEntry(
                    guarantee.kind().name().toLowerCase(Locale.ROOT).replace('_', '-'),
                    id != null ? RequestIdEntry.of(id) : null,
                    guarantee.replicas());
        }
    }

    /** A {@code @RequestId}. */
    public record RequestIdEntry(
            @Nullable String parameter, String keep, String scope, String key, List<String> ignore) {

        static RequestIdEntry of(Guarantee.CallerId id) {
            String keep = DurationFormatterUtils.print(id.keep(), DurationFormat.Style.COMPOSITE);
            return new RequestIdEntry(
                    id.input().name(), keep, id.scope(), id.key().template(), List.copyOf(id.ignored()));
        }
    }

    /** An entry of {@code KEYS}. */
    public record KeyEntry(@Nullable String name, String template, boolean spread) {}

    /** An entry of {@code ARGV}. */
    public record ArgumentEntry(
            @Nullable String name,
            String type,
            boolean spread,
            boolean json,
            @Nullable String serializer,
            @Nullable String unit) {

        /** An argument that the library adds. */
        static ArgumentEntry added(String description) {
            return new ArgumentEntry(null, description, false, false, null, null);
        }

        static ArgumentEntry of(ArgumentSpec argument) {
            ArgumentShape shape = argument.shape();
            List<ArgumentShape.Value> values = shape.values().toList();
            // For a map, the form of its values is shown. The components of a record in a spread may have different
            // forms, so none is shown.
            ArgumentShape.Value last = values.get(values.size() - 1);
            boolean uniform = values.size() == 1 || shape instanceof ArgumentShape.Pairs;
            String serializer = uniform ? last.type().serializer() : null;
            ChronoUnit unit = uniform ? last.unit() : null;
            return new ArgumentEntry(
                    argument.name(),
                    shape.declared().toString(),
                    argument.spreads(),
                    uniform && last.type().json(),
                    serializer,
                    unit != null ? unit.name() : null);
        }
    }

    /** Codes, and the constant, record or exception that they stand for. */
    public record StatusEntry(String codes, String meaning, boolean raises) {}
}
