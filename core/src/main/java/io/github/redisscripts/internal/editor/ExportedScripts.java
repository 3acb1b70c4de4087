package io.github.redisscripts.internal.editor;

import static java.util.stream.Collectors.joining;

import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.ArgumentSpec;
import io.github.redisscripts.internal.contract.Entry;
import io.github.redisscripts.internal.contract.EntryLayout;
import io.github.redisscripts.internal.contract.Guarantee;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.contract.types.ValueType;
import io.github.redisscripts.internal.definition.Definition;
import io.github.redisscripts.internal.program.PlainProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Writes each method as a file that {@code redis-cli --eval}, or a client in another language, can run. */
public final class ExportedScripts {

    private ExportedScripts() {}

    /** A file is named after its method, as in {@code Stock.deduct.lua}. Further methods of that name get a number. */
    public static void write(List<Definition> methods, String keyPrefix, Path folder) throws IOException {
        Files.createDirectories(folder);
        // In lower case, because some file systems ignore case.
        Map<String, Integer> uses = new HashMap<>();
        for (Definition method : methods) {
            MethodContract contract = method.contract();
            int use = uses.merge(contract.name().toLowerCase(Locale.ROOT), 1, Integer::sum);
            Files.write(
                    folder.resolve(contract.name() + (use > 1 ? "-" + use : "") + ".lua"),
                    PlainProgram.of(
                            method.script(), method.edits(), contract.exactNumbers(), commentOn(method, keyPrefix)));
        }
    }

    private static String commentOn(Definition method, String keyPrefix) {
        MethodContract contract = method.contract();
        List<String> lines = new ArrayList<>(List.of(method.subject() + ", exported by Redis Scripts."));
        addEntries(lines, "KEYS", contract.keyLayout(), key -> keyPrefix + key.template());
        addEntries(lines, "ARGV", contract.argumentLayout(), argument -> describe(argument.shape()));
        List<String> sizes = sizesOf(contract);
        if (!sizes.isEmpty()) {
            lines.add("The last argument has these numbers, with commas between them:");
            sizes.forEach(size -> lines.add("  " + size));
        }
        contract.result().statuses().forEach(status -> lines.add("Status " + status.codes() + ": " + status.label()));
        if (contract.guarantee().kind() == Guarantee.Kind.EXACTLY_ONCE) {
            lines.add(
                    "This file lacks the method's receipt: it runs each time that it is sent, also for a request that has run.");
        }
        if (contract.guarantee().replicas() > 0) {
            lines.add("It does not wait for replicas, as the method does.");
        }
        return lines.stream()
                .map(line -> "-- " + line.replaceAll("\\R", " ") + "\n")
                .collect(joining());
    }

    private static <E extends Entry> void addEntries(
            List<String> lines, String table, EntryLayout<E> layout, Function<E, String> description) {
        int position = 0;
        for (E entry : layout.entries()) {
            String place = entry.spreads() ? "..." : Integer.toString(++position);
            lines.add(table + "[" + place + "] " + (entry.name() != null ? entry.name() + ": " : "")
                    + description.apply(entry));
        }
    }

    private static String describe(ArgumentShape shape) {
        if (shape instanceof ArgumentShape.Value value) {
            ValueType type = value.type();
            String json = type.json() ? " as JSON" : "";
            String serializer =
                    type.serializer() != null ? " as the serializer '" + type.serializer() + "' writes it" : "";
            String unit = value.unit() != null ? " in " + value.unit().name().toLowerCase(Locale.ROOT) : "";
            String optional = value.optional() ? ", optional" : "";
            return type + json + serializer + unit + optional;
        }
        if (shape instanceof ArgumentShape.Components record) {
            return describe(record.components()) + (record.optional() ? ", or nothing" : "");
        }
        if (shape instanceof ArgumentShape.Fields record) {
            return "the name and the value of each of " + describe(record.components());
        }
        if (shape instanceof ArgumentShape.Pairs map) {
            return "any number of (key: " + describe(map.key()) + "; value: " + describe(map.value()) + ")";
        }
        return "any number of " + describe(((ArgumentShape.Elements) shape).element());
    }

    private static String describe(List<ArgumentShape.Component> components) {
        return components.stream()
                .map(part -> part.name() + ": " + describe(part.shape()))
                .collect(joining("; ", "(", ")"));
    }

    /** What the argument with the sizes holds, in the order in which the binder writes it. */
    private static List<String> sizesOf(MethodContract contract) {
        List<String> sizes = new ArrayList<>();
        if (contract.keyLayout().needsSizes()) {
            contract.keyLayout().spreads().forEach(key -> sizes.add("how many keys " + nameOf(key) + " has"));
        }
        EntryLayout<ArgumentSpec> arguments = contract.argumentLayout();
        if (arguments.optionalAfterSpread() > 0) {
            sizes.add("how many of the optional arguments that end the numbered ones are absent, and sent as ''");
        }
        if (arguments.needsSizes()) {
            arguments.spreads().forEach(argument -> sizes.add(sizeOf(argument)));
        }
        return sizes;
    }

    private static String sizeOf(ArgumentSpec argument) {
        boolean counted = argument.shape() instanceof ArgumentShape.Elements
                || argument.shape() instanceof ArgumentShape.Components;
        String items = counted ? "elements " : "arguments ";
        return "how many " + items + nameOf(argument) + " has"
                + (EntryLayout.variesInside(argument)
                        ? ", and then the same for each list or map within it, in order"
                        : "");
    }

    private static String nameOf(Entry entry) {
        return entry.name() != null ? "'" + entry.name() + "'" : "the last spread";
    }
}
