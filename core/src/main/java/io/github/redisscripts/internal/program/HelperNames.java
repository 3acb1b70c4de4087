package io.github.redisscripts.internal.program;

import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.LuaScript;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;

/**
 * The names by which a rewritten script calls the library's Lua, such as {@code __text}. They get more underscores if
 * the script has a name of its own that starts in the same way.
 */
record HelperNames(String prefix) {

    private static final String USUAL_PREFIX = "__";
    private static final Pattern IN_FRAGMENT = Pattern.compile("\\b__(?=text|replacement|writer|setresp|probe)");

    static HelperNames avoiding(LuaScript script) {
        int underscores = script.all(Name.class).stream()
                .map(Name::text)
                .mapToInt(name -> name.length()
                        - StringUtils.trimLeadingCharacter(name, '_').length())
                .max()
                .orElse(0);
        return new HelperNames(underscores < USUAL_PREFIX.length() ? USUAL_PREFIX : "_".repeat(underscores + 1));
    }

    String of(String helper) {
        return prefix + helper;
    }

    /** Gives the helpers these names in Lua from a resource, which spells them with two underscores. */
    String renameIn(String lua) {
        return prefix.equals(USUAL_PREFIX) ? lua : IN_FRAGMENT.matcher(lua).replaceAll(prefix);
    }
}
