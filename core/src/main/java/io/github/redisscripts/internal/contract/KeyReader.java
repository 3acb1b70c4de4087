package io.github.redisscripts.internal.contract;

import io.github.redisscripts.Arg;
import io.github.redisscripts.Key;
import io.github.redisscripts.internal.contract.KeySpec.Placeholder;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the keys of one method: its own, and those of its interface that its script reads. */
final class KeyReader {

    private final List<KeySpec> own = new ArrayList<>();
    private final List<KeySpec> shared = new ArrayList<>();

    /** The interface's keys that the method has the parameters for, whether the script reads them or not. */
    private final List<KeySpec> available = new ArrayList<>();

    private int declaredCount;

    KeyReader(
            Class<?> type,
            Method method,
            List<CallInput> parameters,
            BindingContext context,
            AttributeReader attributes) {
        Map<String, CallInput> supplied = new HashMap<>();
        KeyTemplateParser templates = new KeyTemplateParser(parameters, supplied, context, attributes);
        InheritedAnnotations.nearest(method, Key.class).forEach(key -> own.add(templates.read(key, null)));
        for (CallInput parameter : parameters) {
            parameter.annotations().stream(Key.class)
                    .forEach(key -> own.add(templates.read(key.synthesize(), parameter)));
        }
        declaredCount = own.size();
        String given = SharedKeys.keyOf(method);
        for (Key key : SharedKeys.of(type, method)) {
            if (own.stream().anyMatch(other -> key.name().equals(other.name()))) {
                continue;
            }
            declaredCount++;
            // The problems of an interface's key are reported only for the methods that use it.
            List<String> found = new ArrayList<>();
            AttributeReader quiet = new AttributeReader(attributes.properties(), found::add);
            KeySpec spec = new KeyTemplateParser(parameters, supplied, context, quiet).read(key, null);
            if (found.isEmpty()) {
                available.add(spec);
            }
            if (given != null ? given.equals(key.name()) : context.readsKey(key.name(), found.isEmpty())) {
                shared.add(spec);
                List<String> rivals = SharedKeys.rivalsFor(key.name(), type, method);
                if (!rivals.isEmpty()) {
                    found.add(String.join(" and ", rivals)
                            + " give it different templates. Declare the one that you mean on " + type.getSimpleName()
                            + ".");
                }
                String use = (given != null ? "@KeyOf names" : "The script reads") + " the interface's key '";
                found.forEach(problem -> attributes.problems().accept(use + key.name() + "'. " + problem));
            }
        }
    }

    /** In the order of declaration. The interface's keys come after the method's, but before a spread at their end. */
    private List<KeySpec> keys() {
        int end = own.size();
        while (end > 0 && own.get(end - 1).spreads()) {
            end--;
        }
        List<KeySpec> keys = new ArrayList<>(own);
        keys.addAll(end, shared.stream().filter(key -> !key.spreads()).toList());
        keys.addAll(shared.stream().filter(KeySpec::spreads).toList());
        return List.copyOf(keys);
    }

    /** Whether a key that is sent uses the parameter. */
    boolean uses(CallInput parameter) {
        return keys().stream().anyMatch(key -> mentions(key, parameter));
    }

    /** The names of the interface's keys that would use the parameter. */
    List<String> sharedKeysWith(CallInput parameter) {
        return available.stream()
                .filter(key -> mentions(key, parameter))
                .map(key -> "KEYS." + key.name())
                .toList();
    }

    /** The interface's keys that the method could send, as a script names them. */
    List<String> availableNames() {
        return available.stream().map(key -> "KEYS." + key.name()).toList();
    }

    static boolean mentions(KeySpec key, CallInput parameter) {
        return KeyTemplateParser.parametersIn(key.template()).contains(parameter.name());
    }

    EntryLayout<KeySpec> layout() {
        // A loop over the positions of the method's own spread would also reach the interface's keys, so those
        // positions do not count as clear.
        return !shared.isEmpty() && own.stream().anyMatch(KeySpec::spreads)
                ? new EntryLayout<>(keys(), EntryLayout.beforeFirstSpread(own))
                : EntryLayout.of(keys());
    }

    /** How many keys the method and its interface declare. */
    int declaredCount() {
        return declaredCount;
    }

    /** The method's own keys, and then those of its interface that it has the parameters for. */
    List<KeySpec> usable() {
        return Stream.concat(own.stream(), available.stream()).toList();
    }

    /** A usable key. The empty name stands for the only key that is declared. */
    @Nullable KeySpec named(String name) {
        return usable().stream()
                .filter(key -> name.isEmpty() ? declaredCount == 1 : name.equals(key.name()))
                .findFirst()
                .orElse(null);
    }

    /**
     * The keys in the fingerprint of a receipt of format 1. That is stored data: see docs/reference/exactly-once.md.
     */
    List<KeySpec> formatOneKeys(KeySpec receiptKey) {
        List<KeySpec> keys = new ArrayList<>(own);
        keys.sort(Comparator.comparing(KeySpec::spreads));
        if (!own.contains(receiptKey)) {
            keys.add(0, receiptKey);
        }
        // The values in the interface's keys that are sent, each as a key of its own, sorted by path.
        Map<String, KeySpec> values = new TreeMap<>();
        shared.stream()
                .flatMap(KeySpec::parts)
                .filter(part -> part.placeholders().noneMatch(KeyReader::isAlsoArgument))
                .forEach(part -> values.put(part.template(), part));
        keys.stream().flatMap(KeySpec::placeholders).forEach(value -> values.remove(value.path()));
        keys.addAll(values.values());
        return List.copyOf(keys);
    }

    private static boolean isAlsoArgument(Placeholder value) {
        CallInput input = value.input();
        return value.path().equals(input.name()) && input.annotations().isPresent(Arg.class);
    }
}
