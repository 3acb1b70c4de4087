package io.github.redisscripts.lua.commands;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One command of Redis. */
public final class CommandSpec {

    /**
     * One form of the reply.
     *
     * @param triggers the options or arguments that select it; empty for the usual form
     * @param perArgument whether it is an array with an element for each of the repeated arguments
     */
    record Variant(Set<String> triggers, ReplyType resp2, ReplyType resp3, boolean perArgument) {}

    private static final int MAX_READINGS = 64;

    private final String name;
    private final Set<String> flags;
    private final Syntax syntax;
    private final List<Variant> variants;
    private final List<Constraint> constraints;
    private final int minimumWords;
    private final boolean fixedLength;
    private final String usage;
    private final String usageInUpperCase;

    /** Matching costs more than all else that is done with a call, and scripts repeat the same few forms. */
    private final Map<List<Object>, Invocation> readings = new ConcurrentHashMap<>();

    CommandSpec(String name, Set<String> flags, Syntax syntax, List<Variant> variants, List<Constraint> constraints) {
        this.name = name;
        this.flags = flags;
        this.syntax = syntax;
        this.variants = variants;
        this.constraints = constraints;
        this.minimumWords = nameWords() + syntax.minimum();
        this.fixedLength = syntax.hasFixedLength();
        this.usage = (name + " " + syntax).strip();
        this.usageInUpperCase = usage.toUpperCase(Locale.ROOT);
    }

    /** In upper case. A subcommand is {@code XGROUP CREATE}. */
    public String name() {
        return name;
    }

    /** For example {@code HSET key field value [field value ...]}. */
    public String usage() {
        return usage;
    }

    public boolean writes() {
        return flags.contains("write");
    }

    /** Whether a read-only script is refused this command although it is no write, as with {@code PUBLISH}. */
    public boolean mayReplicate() {
        return flags.contains("replicates");
    }

    /** Whether every version of Redis refuses it in a script. */
    public boolean noScript() {
        return flags.contains("noscript");
    }

    /** Whether it can wait. In a script it never does, and before Redis 7.2 most of these are refused there. */
    public boolean blocking() {
        return flags.contains("blocking");
    }

    /** Whether it has subcommands, which may do more than its own flags say. */
    public boolean isContainer() {
        return Commands.hasSubcommands(name);
    }

    Invocation read(List<Word> words, boolean open) {
        List<Object> form = new ArrayList<>(words.size());
        for (int i = nameWords(); i < words.size(); i++) {
            form.add(formOf(words.get(i)));
        }
        form.add(open);
        Invocation invocation = readings.get(form);
        if (invocation == null) {
            invocation = new ArgumentMatcher(this, words, open).match();
            invocation.checkConstraints(words, open);
            if (readings.size() < MAX_READINGS) {
                readings.put(form, invocation);
            }
        }
        return invocation;
    }

    /** All the words that are neither options nor numbers match alike. The only number with a letter first is inf. */
    private Object formOf(Word word) {
        String text = word.text();
        if (text == null) {
            return word.computedNumber();
        }
        String upperCase = text.toUpperCase(Locale.ROOT);
        boolean plain = !text.isEmpty()
                && Character.isLetter(text.charAt(0))
                && !upperCase.startsWith("INF")
                && !usageInUpperCase.contains(upperCase);
        return plain ? Operand.TEXT : text;
    }

    /** The first constraint that a call breaks, or null. */
    @Nullable Conflict conflictIn(Invocation call, List<Word> words, boolean open) {
        for (Constraint constraint : constraints) {
            Conflict conflict = constraint.check(call, words, open);
            if (conflict != null) {
                return conflict;
            }
        }
        return null;
    }

    Syntax syntax() {
        return syntax;
    }

    /** The first that a call triggers applies, and the last is the usual one. */
    List<Variant> variants() {
        return variants;
    }

    int nameWords() {
        return name.contains(" ") ? 2 : 1;
    }

    /** The name counts, too. */
    int minimumWords() {
        return minimumWords;
    }

    boolean hasFixedLength() {
        return fixedLength;
    }

    @Override
    public String toString() {
        return name;
    }
}
