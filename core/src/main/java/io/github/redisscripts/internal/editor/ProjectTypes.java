package io.github.redisscripts.internal.editor;

import static java.util.stream.Collectors.joining;

import io.github.redisscripts.Key;
import io.github.redisscripts.internal.contract.ArgumentShape;
import io.github.redisscripts.internal.contract.ArgumentSpec;
import io.github.redisscripts.internal.contract.KeySpec;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.contract.StatusSpec;
import io.github.redisscripts.internal.contract.types.Creator;
import io.github.redisscripts.internal.contract.types.ValueType;
import io.github.redisscripts.internal.definition.Definition;
import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.Expression.FunctionLiteral;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.SourceLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/**
 * The project's names as LuaLS annotations. The language server has one set of globals, so it gets the names of all
 * methods.
 */
final class ProjectTypes {

    static final List<String> TABLES = List.of("KEYS", "ARGV", "RESULT");

    /** LuaLS takes a field of the type {@code any} as optional. */
    private static final String PRESENT = "string|number|boolean|table";

    /** One name, which several methods may declare in different ways. */
    private record Field(Set<String> luaTypes, Set<String> descriptions) {}

    private final Map<String, Map<String, Field>> classes = new TreeMap<>();
    private final Set<String> included = new TreeSet<>();

    ProjectTypes() {
        TABLES.forEach(table -> classes.put(table, new TreeMap<>()));
    }

    /** Returns the names that the method gives each of the {@link #TABLES}. */
    MultiValueMap<String, String> add(Definition method) {
        MethodContract contract = method.contract();
        List<Declared> declared = new ArrayList<>();
        for (KeySpec key : contract.keys()) {
            declared.add(new Declared("KEYS", key.name(), key.spreads() ? "string[]" : "string", key.template()));
        }
        for (ArgumentSpec argument : contract.arguments()) {
            declared.add(
                    new Declared("ARGV", argument.rootName(), luaType(argument.root()), javaType(argument.root())));
        }
        ValueType result = contract.result().value();
        for (StatusSpec status : contract.result().statuses()) {
            String javaType = status instanceof StatusSpec.Raised ? "@OnStatus" : result.toString();
            declared.add(new Declared("RESULT", status.label(), luaType(status), javaType));
        }
        for (Object constant : result.raw().isEnum() ? result.raw().getEnumConstants() : new Object[0]) {
            declared.add(new Declared("RESULT", ((Enum<?>) constant).name(), "any", result.toString()));
        }
        MultiValueMap<String, String> names = new LinkedMultiValueMap<>();
        for (Declared each : declared) {
            if (each.name() != null) {
                names.add(each.table(), each.name());
                field(each.table(), each.name(), each.luaType(), "`" + each.java() + "` in " + contract.name());
            }
        }
        // The script may start to read one of its interface's keys at any time.
        AnnotatedElementUtils.findMergedRepeatableAnnotations(contract.method().getDeclaringClass(), Key.class)
                .forEach(key -> names.add("KEYS", key.name()));
        LuacheckConfig.includedLocals(method.script()).forEach(name -> addIncluded(name, method.script()));
        return names;
    }

    private record Declared(String table, @Nullable String name, String luaType, String java) {}

    private String luaType(ArgumentShape shape) {
        if (shape instanceof ArgumentShape.Components record) {
            String type = "ARGV."
                    + record.declared().withoutOptional().raw().getName().replace('$', '.');
            record.components()
                    .forEach(part ->
                            field(type, part.name(), luaType(part.shape()), "`" + javaType(part.shape()) + "`"));
            return type;
        }
        if (shape.keyed()) {
            return "table<string, string>";
        }
        if (shape instanceof ArgumentShape.Elements elements) {
            return luaType(elements.element()) + "[]";
        }
        return shape instanceof ArgumentShape.Value ? "string" : "string[]";
    }

    private static String javaType(ArgumentShape shape) {
        String annotation = shape.declared().withoutOptional().json() ? "@Json " : "";
        return annotation
                + shape.declared()
                + (shape instanceof ArgumentShape.Value value && value.unit() != null
                        ? " as " + value.unit().name()
                        : "");
    }

    private String luaType(StatusSpec status) {
        String type = "any";
        for (Creator creator : status.creators()) {
            String fields = "RESULT." + creator.type().getName().replace('$', '.');
            for (Creator.Parameter parameter : creator.parameters()) {
                boolean required = parameter.isRequired() && status instanceof StatusSpec.Variant;
                field(fields, parameter.name(), required ? PRESENT : "any|nil", "`" + parameter.type() + "`");
                type = "(fun(fields: " + fields + "): " + fields + ")";
            }
        }
        return type;
    }

    private void field(String owner, String name, String luaType, String description) {
        Field field = classes.computeIfAbsent(owner, unused -> new TreeMap<>())
                .computeIfAbsent(name, unused -> new Field(new TreeSet<>(), new TreeSet<>()));
        field.luaTypes().add(luaType);
        field.descriptions().add(description.replaceAll("\\R", " "));
    }

    private void addIncluded(Name name, LuaScript script) {
        SourceLocation at = script.locate(name);
        String definition = "---@type any\n" + name.text() + " = nil";
        if (name.origin() instanceof FunctionLiteral function) {
            String parameters = function.parameters().stream().map(Name::text).collect(joining(", "));
            definition = "---@return any ...\nfunction " + name.text() + "(" + parameters + ") end";
        }
        included.add("\n---From " + at.file() + ":" + at.line() + "\n" + definition + "\n");
    }

    String text() {
        StringBuilder text = new StringBuilder("---@meta\n-- Written by ScriptChecks --editor.\n");
        classes.forEach((owner, fields) -> {
            text.append("\n---@class ")
                    .append(owner)
                    .append(owner.equals("KEYS") || owner.equals("ARGV") ? "\n---@field [integer] string\n" : "\n");
            fields.forEach((name, field) -> text.append("---@field %s %s # %s\n"
                    .formatted(
                            name.matches("[A-Za-z_]\\w*") ? name : "[" + Bytes.quoted(name) + "]",
                            String.join("|", field.luaTypes()),
                            String.join("; ", field.descriptions()))));
            text.append(TABLES.contains(owner) ? owner + " = {}\n" : "");
        });
        return text + String.join("", included);
    }
}
