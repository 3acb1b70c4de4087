package io.github.redisscripts.internal.codec.arguments;

import static java.util.Objects.requireNonNullElse;

import io.github.redisscripts.internal.codec.ConversionFailure;
import io.github.redisscripts.internal.codec.JsonFormat;
import io.github.redisscripts.internal.codec.JsonLibrary;
import io.github.redisscripts.internal.codec.ValueAdapters;
import io.github.redisscripts.internal.codec.arguments.CanonicalForms.Form;
import io.github.redisscripts.internal.codec.arguments.CanonicalForms.Usage;
import io.github.redisscripts.internal.contract.ArgumentSpec;
import io.github.redisscripts.internal.contract.CallInput;
import io.github.redisscripts.internal.contract.Guarantee.CallerId;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.contract.KeySpec.Placeholder;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.contract.types.Property;
import io.github.redisscripts.internal.contract.types.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the identity of a call with a {@code @RequestId}. */
final class RequestIdentifier {

    private static final int MAX_ID_BYTES = 256;

    private final MethodContract contract;
    private final CallerId caller;
    private final Encoders encoders;
    private final Function<@Nullable Object[], byte[]> id;
    private final EntryWriter key;
    private final List<CanonicalField<@Nullable Object[]>> parameters = new ArrayList<>();

    /** The writers of the parameters that are one JSON document and no part of a key, by their positions. */
    private final Map<Integer, JsonLibrary.TracingWriter> documents = new HashMap<>();

    RequestIdentifier(MethodContract contract, CallerId caller, Encoders encoders, Consumer<String> problems) {
        this.contract = contract;
        this.caller = caller;
        this.encoders = encoders;
        this.id = idEncoder(caller.input(), problems);
        this.key = Binder.writersOf(List.of(caller.key()), contract, encoders, problems)[0];
        CanonicalForms forms = new CanonicalForms(encoders, caller.ignored());
        caller.compared().forEach(input -> addParameter(input, forms, problems));
        for (String path : forms.ignored.unmatched()) {
            problems.accept("@RequestId cannot ignore '" + path + "'. Name a parameter, a component"
                    + " of a record as in \"order.sentAt\", or the bean of a key as in \"@today\". Any other class is"
                    + " compared as a whole, and in @Json the component must be a member of its record's object.");
        }
    }

    /** Turns the {@code @RequestId} into the bytes that name its receipt. */
    private Function<@Nullable Object[], byte[]> idEncoder(CallInput input, Consumer<String> problems) {
        String label = "the @RequestId in " + input.label();
        ValueType type = encoders.converted(input.type());
        // A decimal cannot be a request id: 1.0 and 1.00 have different texts, and two large doubles can round to the
        // same value.
        boolean stable = !type.isFractional() && !type.is(Boolean.class) && encoders.hasTextForm(type);
        if (!stable) {
            problems.accept("Type " + type + " of " + label + " has no stable text form. Use a String, a UUID, an"
                    + " integer, or a type with a Converter bean to String.");
        }
        if (input.type().nullable()) {
            problems.accept("Every call needs an id, but " + label + " is nullable. Declare it non-null, and pass a"
                    + " random UUID for a request that has no id.");
        }
        Encoder encoder = encoders.text(stable ? type : ValueType.of(String.class), label);
        return inputs -> {
            try {
                byte[] bytes = encoder.encodeRequired(ValueAdapters.toJava(type, inputs[input.index()]));
                if (bytes.length == 0 || bytes.length > MAX_ID_BYTES) {
                    throw new ConversionFailure(bytes.length == 0 ? "is empty" : "is over " + MAX_ID_BYTES + " bytes");
                }
                return bytes;
            } catch (ConversionFailure ex) {
                throw ex.in(label);
            }
        };
    }

    private void addParameter(CallInput input, CanonicalForms forms, Consumer<String> problems) {
        String name = nameOf(input);
        String path = pathOf(input, name);
        if (forms.ignored.ignores(path)) {
            return;
        }
        Usage usage = usageOf(input, contract);
        Form form = forms.of(input.type(), path, usage, List.of());
        if (form != null) {
            parameters.add(new CanonicalField<>(name, inputs -> {
                try {
                    return form.write(inputs[input.index()]);
                } catch (ConversionFailure ex) {
                    throw ex.in(input.label());
                }
            }));
        }
        JsonFormat json = usage == Usage.ARGUMENT && isPlainDocument(input) ? encoders.jsonFormat() : null;
        if (json != null) {
            documents.put(input.index(), json.tracingWriter(input.type().type()));
        }
        List<KeySpec> parts = keyPartsOf(input, caller, contract).stream()
                .filter(part ->
                        part.placeholders().anyMatch(value -> form == null || isMissedBy(forms, value, path, usage)))
                .toList();
        if (!parts.isEmpty()) {
            EntryWriter[] writers = Binder.writersOf(parts, contract, encoders, problems);
            boolean oneSet = parts.stream().allMatch(part -> spreadsSet(part, parts.get(0)));
            parameters.add(new CanonicalField<>(name + " in keys", inputs -> takenByKeys(writers, oneSet, inputs)));
        }
    }

    private boolean isPlainDocument(CallInput input) {
        ValueType type = input.type();
        return type.json()
                && !type.is(Optional.class)
                && type.adapter() == null
                && keyPartsOf(input, caller, contract).isEmpty();
    }

    /** The inputs, with a {@link WrittenJson} in place of each document. */
    @Nullable Object[] withJsonWritten(@Nullable Object[] inputs) {
        @Nullable Object[] written = documents.isEmpty() ? inputs : inputs.clone();
        try {
            documents.forEach((index, writer) -> {
                Object value = inputs[index];
                written[index] = value == null
                        ? null
                        : WrittenJson.of(value, writer, !caller.ignored().isEmpty());
            });
            return written;
        } catch (RuntimeException ex) {
            // Binding meets the fault again, and names the parameter.
            return inputs;
        }
    }

    /** The name of its {@code @Arg}, so that the parameter can be renamed. No two inputs get the same name. */
    private String nameOf(CallInput input) {
        String name = input.nameOrPosition();
        boolean taken =
                contract.arguments().stream().map(ArgumentSpec::rootName).anyMatch(name::equals);
        return contract.arguments().stream()
                .filter(argument -> argument.input().equals(input))
                .map(argument -> requireNonNullElse(argument.rootName(), name))
                .findFirst()
                .orElse(taken ? name + " as key" : name);
    }

    /** The name by which {@code ignore} knows the input: the name of its {@code @Arg}, or its Java name. */
    private String pathOf(CallInput input, String name) {
        boolean byArgument = caller.ignored().stream().anyMatch(path -> (path + ".").startsWith(name + "."))
                && caller.compared().stream().noneMatch(other -> name.equals(other.name()));
        return byArgument ? name : input.nameOrPosition();
    }

    static Usage usageOf(CallInput input, MethodContract contract) {
        return contract.arguments().stream().map(ArgumentSpec::input).anyMatch(input::equals)
                ? Usage.ARGUMENT
                : Usage.KEY;
    }

    /** What the keys take from one input, sorted by path. */
    static List<KeySpec> keyPartsOf(CallInput input, CallerId caller, MethodContract contract) {
        Map<String, KeySpec> parts = new TreeMap<>();
        Stream.concat(Stream.of(caller.key()), contract.keys().stream())
                .flatMap(KeySpec::parts)
                .filter(part ->
                        part.placeholders().anyMatch(value -> value.input().equals(input)))
                .forEach(part -> parts.put(part.template(), part));
        return List.copyOf(parts.values());
    }

    /**
     * Whether a key reads a property that may be missing from its parameter's form, such as a property with
     * {@code @JsonIgnore}.
     */
    private boolean isMissedBy(CanonicalForms forms, Placeholder value, String root, Usage usage) {
        List<Property> steps = Stream.concat(Stream.ofNullable(value.elementOf()), Stream.of(value))
                .flatMap(part -> part.properties().stream())
                .toList();
        String path = root;
        ValueType owner = IgnoredPaths.innermost(value.input().type());
        JsonFormat json = null;
        boolean missed = false;
        for (Property step : steps) {
            path += "." + step.name();
            json = json == null && usage == Usage.ARGUMENT && owner.json() ? encoders.jsonFormat() : json;
            missed |= json != null
                    ? json.membersOf(owner).nameOf(step) == null
                    : owner.record() == null && !Encoders.isBuiltInText(owner);
            // The form has no part for a member that the JSON lacks, so its ignored path is marked as matched here.
            if ((json != null && missed)
                    ? forms.ignored.ignores(path)
                    : caller.ignored().contains(path)) {
                return false;
            }
            owner = IgnoredPaths.innermost(step.type());
        }
        return missed;
    }

    private static boolean spreadsSet(KeySpec part, KeySpec first) {
        Placeholder spread = part.spread();
        return spread != null
                && Set.class.isAssignableFrom(spread.type().raw())
                && first.spread() != null
                && spread.path().equals(first.spread().path());
    }

    /** @param oneSet whether each writer gives one value for each element of the same set */
    private static byte[] takenByKeys(EntryWriter[] writers, boolean oneSet, @Nullable Object[] inputs) {
        List<List<byte[]>> columns = new ArrayList<>();
        for (EntryWriter writer : writers) {
            columns.add(new ArrayList<>());
            writer.write(inputs, columns.get(columns.size() - 1), null);
        }
        List<byte @Nullable []> parts = new ArrayList<>();
        if (!oneSet) {
            columns.forEach(column -> parts.add(CanonicalBytes.list(column)));
            return CanonicalBytes.list(parts);
        }
        IntStream.range(0, columns.get(0).size())
                .forEach(row -> parts.add(CanonicalBytes.list(
                        columns.stream().map(column -> column.get(row)).toList())));
        return CanonicalBytes.set(parts);
    }

    ReceiptName nameOf(@Nullable Object[] inputs) {
        List<byte[]> filled = new ArrayList<>(1);
        key.write(inputs, filled, null);
        return new ReceiptName(id.apply(inputs), filled.get(0));
    }

    /** Whether the value of this bean is a part of a receipt's name. */
    boolean isNamedBy(CallInput bean) {
        return caller.key().placeholders().anyMatch(value -> value.input().equals(bean));
    }

    /**
     * @param written what {@link #withJsonWritten} gave for the inputs
     * @param arguments as they are sent, without the sizes of their spreads
     */
    RequestIdentity identify(
            @Nullable Object[] inputs,
            @Nullable Object[] written,
            List<byte[]> arguments,
            @Nullable List<Integer> argumentSizes) {
        ReceiptName name = nameOf(inputs);
        byte[] fingerprint = fingerprintOf(written);
        return new RequestIdentity(name, fingerprint, format -> {
            try {
                OlderFingerprints older = new OlderFingerprints(contract, caller, encoders);
                byte[] found =
                        format == 1 ? older.formatOne(inputs, arguments, argumentSizes) : older.formatTwo(inputs);
                // The caller may have changed a parameter since the call was bound.
                return Arrays.equals(fingerprint, fingerprintOf(inputs)) ? found : null;
            } catch (RuntimeException ex) {
                // That release could not have written a receipt for these parameters.
                return null;
            }
        });
    }

    private byte[] fingerprintOf(@Nullable Object[] inputs) {
        try {
            return CanonicalBytes.sha256().digest(CanonicalField.write(parameters, inputs));
        } catch (ConversionFailure ex) {
            throw ex;
        } catch (RuntimeException ex) {
            throw new ConversionFailure(
                    "its parameters could not be read, to compare them with the parameters of a repeat", ex);
        }
    }
}
