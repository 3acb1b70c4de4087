package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.facts.InputUsage;
import io.github.redisscripts.internal.check.facts.Paths;
import io.github.redisscripts.internal.check.facts.Spelling;
import io.github.redisscripts.internal.check.facts.Wording;
import io.github.redisscripts.internal.contract.Entry;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Call;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Input;
import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.SourceLocation;
import io.github.redisscripts.internal.lua.values.Flow;
import io.github.redisscripts.internal.lua.values.Table;
import io.github.redisscripts.internal.lua.values.ValueKind;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A name in {@code KEYS}, {@code ARGV} or {@code RESULT} that does not lead to the value that it names. */
final class UnknownNameRule extends Rule {

    /** Each move is compared with each name, so a limit keeps the time linear. */
    private static final int MAX_MOVES = 20;

    @Override
    void visitScript() {
        facts.typed.results().faults.forEach(this::error);

        for (InputUsage entries : facts.keysAndArguments()) {
            checkMoves(entries);
            // The test of one optional name may guard the use of another.
            boolean guarded = entries.unresolved.values().stream().anyMatch(Flow::isTested);
            entries.unresolved.forEach((name, places) -> check(entries, name, readsOfSentValue(places), guarded));
        }
    }

    /** A field of a record, as in {@code ARGV.line.sku}. */
    @Override
    void visitIndex(Index index) {
        Table table = typeOf(index.table()).truthy().certain().table();
        String name = index.key().string();
        if (table != null
                && table.isInputMap()
                && !table.isModified()
                && typeOf(index.key()).truthy().is(ValueKind.NUMBER)) {
            error(
                    index,
                    "The keys of a Map are strings in Lua, so a number finds nothing. Look it up with tostring(...).");
            return;
        }
        boolean namedArray =
                table != null && table.site() == null && table.named().isNever() && Input.of(index.table()) == null;
        if (namedArray && name == null && typeOf(index.key()).is(ValueKind.STRING)) {
            error(index, "This is an array, so a string finds nothing in it. Read it by position, or with ipairs.");
            return;
        }
        boolean missing = typeOf(index).is(ValueKind.NIL) && Input.of(index.table()) == null;
        if (!missing || name == null || table == null || table.site() != null) {
            return;
        }
        List<String> names = List.copyOf(table.names());
        if (table.numbered().isNever() && !names.isEmpty()) {
            report(
                    Spelling.nearest(name, names) != null
                            || !Flow.isTested(List.of(index))
                            || !facts.context.declaredForFile().test(index, "." + name),
                    index,
                    "The record has no component named '" + name + "'."
                            + Spelling.suggest(name, names, " It has " + Wording.list(names) + "."));
        } else if (index.table().origin() instanceof Index) {
            error(index, "This is an array, which has no named fields. Read it by position, or with ipairs.");
        }
    }

    /**
     * A script may keep a value of its own under a name. But {@code ARGV.n = ARGV.n or 1} first reads what was sent.
     */
    private static List<Expression> readsOfSentValue(List<Expression> places) {
        int assigned = places.stream()
                .filter(Expression::isAssignedTo)
                .mapToInt(place -> place.statement().end())
                .min()
                .orElse(-1);
        return places.stream()
                .filter(place -> assigned < 0
                        || (place.start() < assigned
                                && !place.isAssignedTo()
                                && !place.isInFunction()
                                && place.loop() == null))
                .toList();
    }

    private void check(InputUsage entries, String name, List<Expression> places, boolean guarded) {
        Input table = entries.input;
        boolean tested = Flow.isTested(places);
        String advice = adviceIfMeant(entries, name, tested);
        for (Expression place : places) {
            boolean spelled =
                    place instanceof Index index && index.table().isGlobal(table.name()) && index.spelledKey() != null;
            boolean ofOtherMethod = facts.context.declaredForFile().test(place, table + "." + name);
            if (entries.names().contains(name) || (ofOtherMethod && !spelled)) {
                error(
                        place,
                        "A name becomes a position only where " + table + " and the name are both spelled out. Write "
                                + table + "." + name + ".");
                continue;
            }

            boolean optional = ofOtherMethod && guarded && advice == null;
            if (!optional || !tested) {
                String ending = tested && !ofOtherMethod
                        ? ", and no other method that runs this file does, so it is always nil."
                        : ".";
                String remedy = advice != null ? advice : Spelling.suggest(name, entries.names(), known(entries));
                report(
                        !optional && !entries.mayGainNames(),
                        place,
                        "The method declares no " + entries.noun() + " named '" + name + "'" + ending + remedy);
            }
        }
    }

    /** A sentence to append if the method was probably meant to send this name; else null. */
    private @Nullable String adviceIfMeant(InputUsage entries, String name, boolean tested) {
        Stream<Parameter> parameters = Stream.of(facts.contract.method().getParameters());
        if (entries.input == Input.ARGV && parameters.map(Parameter::getName).anyMatch(name::equals)) {
            return " To send the parameter '" + name + "' under that name, give it a plain @Arg.";
        }
        List<String> unread = new ArrayList<>();
        boolean lacksName = false;
        for (int position = 1; position <= entries.declared.size(); position++) {
            Entry entry = entries.declared.get(position - 1);
            if (entries.isUnmentioned(position)
                    && !entries.mayBeReadInBulk(position)
                    && !facts.contract.guarantee().namesReceiptBy(entry)) {
                lacksName |= entry.rootName() == null;
                unread.add(Objects.requireNonNullElse(entry.rootName(), ""));
            }
        }
        if (lacksName || Spelling.nearest(name, unread) != null) {
            return Spelling.suggest(name, unread, known(entries));
        }
        return tested && !unread.isEmpty() && !facts.contract.unchecked().contains("unused")
                ? " The script never reads '" + unread.get(0) + "'. If that is its new name, rename it here too."
                : null;
    }

    /** A name is turned into a fixed position, which holds another value once entries have moved. */
    private void checkMoves(InputUsage entries) {
        Stream<Expression> moves = entries.moves.stream().filter(Expression::isReachable);
        for (Expression move : moves.limit(MAX_MOVES).toList()) {
            boolean appends = move instanceof Call call
                    && call.calls("table", "insert")
                    && call.arguments().size() == 2;
            for (Expression place : entries.named) {
                // An appended value can only take the position of an optional argument that was left out.
                if ((!appends || isOptional(entries, place)) && mayRunAfter(place, move)) {
                    SourceLocation at = facts.script().locate(move);
                    error(
                            place,
                            "This name stands for a fixed position, and " + at.file() + ":" + at.line()
                                    + " moves the entries of " + entries.input
                                    + ", so it may read another value. Copy it to a local first, or leave "
                                    + entries.input + " as it is.");
                }
            }
        }
    }

    private static boolean isOptional(InputUsage entries, Expression place) {
        return entries.declared.stream()
                .anyMatch(entry -> entry.isOptional() && Objects.equals(entry.name(), ((Index) place).spelledKey()));
    }

    private boolean mayRunAfter(LuaNode later, LuaNode earlier) {
        List<List<LuaNode>> earlierPaths = pathsTo(earlier);
        return pathsTo(later).stream()
                .anyMatch(path -> earlierPaths.stream().anyMatch(other -> Paths.mayRunAfter(path, other)));
    }

    /**
     * For each call of the node's function, the call sites and then the node. The whole script stands for unknown
     * calls.
     */
    private List<List<LuaNode>> pathsTo(LuaNode node) {
        List<List<LuaNode>> paths = facts.types().activations().stream()
                .filter(call -> call.function() == node.enclosingFunction())
                .map(call ->
                        Stream.concat(call.sites().stream(), Stream.of(node)).toList())
                .toList();
        if (!paths.isEmpty()) {
            return paths;
        }
        return List.of(List.of(node.isInFunction() ? facts.script().root() : node));
    }

    private static String known(InputUsage entries) {
        String naming = entries.input == Input.KEYS ? "@Key(name = ...)" : "@Arg(\"...\")";
        if (entries.declared.stream().anyMatch(entry -> entry.name() == null)) {
            return " Name it with " + naming + ". A parameter gives its own name only if compiled with -parameters.";
        }
        return entries.names().isEmpty()
                ? " Declare it with " + naming + "."
                : " It has " + Wording.list(entries.names()) + ".";
    }
}
