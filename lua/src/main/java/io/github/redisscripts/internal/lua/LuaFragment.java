package io.github.redisscripts.internal.lua;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.Assert;
import org.springframework.util.function.ThrowingSupplier;

/**
 * A piece of the Lua that the library sends, read from a {@code .lua} resource. A comment must have its line to itself,
 * and is not sent. A blank is a name in capitals, which Java replaces with a Lua expression.
 */
public record LuaFragment(String code) {

    /** Reads the resource that lies in the package of this class. */
    public static LuaFragment read(Class<?> owner, String file) {
        String text = ThrowingSupplier.of(() -> new ClassPathResource(file, owner).getContentAsString(US_ASCII))
                .get();
        return new LuaFragment(text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("--"))
                .collect(joining("\n", "", "\n")));
    }

    /** Replaces every use of a blank. */
    public LuaFragment with(String blank, Object expression) {
        Matcher uses = Pattern.compile("\\b" + blank + "\\b").matcher(code);
        Assert.state(uses.find(), () -> "The Lua has no blank named " + blank);
        return new LuaFragment(uses.replaceAll(Matcher.quoteReplacement(expression.toString())));
    }

    /** The code with spaces in place of its line breaks. */
    public String oneLine() {
        return code.replace('\n', ' ');
    }
}
