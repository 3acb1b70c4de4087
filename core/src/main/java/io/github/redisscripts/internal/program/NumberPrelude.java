package io.github.redisscripts.internal.program;

import static java.util.stream.Collectors.joining;

import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Bytes;
import io.github.redisscripts.internal.lua.LuaFragment;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The Lua that writes numbers by the rule of docs/reference/numbers.md. {@link NumberText} says which parts a script
 * calls.
 */
final class NumberPrelude {

    /** The functions that a script may call. The resource of each says what it does. */
    enum Helper {
        TEXT("number-text.lua"),
        TEXTS("number-texts.lua"),
        REPLACEMENT("number-replacement.lua"),
        WRITER("writers.lua");

        private final String lua;

        Helper(String file) {
            this.lua = read(file).code();
        }
    }

    private static final Map<TextFunction, String> WRITERS = new ConcurrentHashMap<>();

    private final HelperNames names;
    private final Set<Helper> helpers = EnumSet.noneOf(Helper.class);
    private final Set<TextFunction> writers = EnumSet.noneOf(TextFunction.class);

    NumberPrelude(HelperNames names) {
        this.names = names;
    }

    /** Adds a helper, and returns its name. */
    String use(Helper helper) {
        Collections.addAll(helpers, Helper.TEXT, helper);
        return nameOf(helper);
    }

    /** Adds the replacement of a function, and returns the name of the helper that finds it. */
    String useWriter(TextFunction function) {
        writers.add(function);
        if (function.texts > 0) {
            use(Helper.TEXTS);
        }
        if (function == TextFunction.GSUB) {
            use(Helper.REPLACEMENT);
        }
        return use(Helper.WRITER);
    }

    Set<TextFunction> writers() {
        return writers;
    }

    /** Goes before the script's function, so that the helpers take none of the script's 200 locals. */
    String declaration() {
        return helpers.isEmpty() ? "" : helpers.stream().map(this::nameOf).collect(joining(", ", "local ", "; "));
    }

    /** Goes after the script's function, so that an error in a helper points at no line of the files. */
    String definitions() {
        return names.renameIn(Stream.concat(
                        helpers.stream().map(helper -> helper.lua),
                        writers.stream().map(function -> WRITERS.computeIfAbsent(function, NumberPrelude::writerOf)))
                .collect(joining()));
    }

    private String nameOf(Helper helper) {
        return names.of(helper.name().toLowerCase(Locale.ROOT));
    }

    private static String writerOf(TextFunction function) {
        LuaFragment writer = switch (function) {
            case FORMAT -> formatWriter(function, "'%%[-+ #0-9.]*(.)'", "'q'");
            case PACK -> formatWriter(function, "'[bBhHiIlLTfdcs]'", "'c'");
            case CONCAT -> read("writer-concat.lua");
            case ENCODE -> read("writer-json.lua").with("ALLOW_ROUNDING", "'" + MethodContract.ALLOW_ROUNDING + "'");
            case GSUB -> read("writer-gsub.lua");
            case TOSTRING, SHA1HEX -> read("writer-unprotected.lua").with("FUNCTION", function.path());
            default -> protectedWriter("writer-plain.lua", function).with("TEXTS", function.texts);
        };
        return writer.code();
    }

    private static LuaFragment formatWriter(TextFunction function, String specifier, String otherText) {
        return protectedWriter("writer-format.lua", function)
                .with("SPECIFIER", specifier)
                .with("OTHER_TEXT", otherText);
    }

    private static LuaFragment protectedWriter(String file, TextFunction function) {
        return read(file).with("FUNCTION", function.path()).with("NAME", Bytes.quoted(function.member));
    }

    private static LuaFragment read(String file) {
        return LuaFragment.read(NumberPrelude.class, file);
    }
}
