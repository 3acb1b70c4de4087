package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.Prose;
import io.github.redisscripts.check.Rule;
import io.github.redisscripts.check.Spelling;
import io.github.redisscripts.check.facts.InputUsage;
import io.github.redisscripts.lua.Expression;
import io.github.redisscripts.lua.Expression.Index;
import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.values.Flow;
import io.github.redisscripts.lua.values.Table;
import io.github.redisscripts.lua.values.Value;
import io.github.redisscripts.lua.values.ValueKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A name in {@code KEYS}, {@code ARGV} or {@code RESULT} that will not be turned into a position or a code. */
public final class UnknownNameRule extends Rule {

    @Override
    public String id() {
        return "unknown-name";
    }

    @Override
    protected void visitScript() {
        subject.results().faults().forEach(findings::error);

        for (InputUsage entries : subject.keysAndArguments()) {
            if (entries.unresolved().isEmpty()) {
                continue;
            }
            Set<String> tested = new HashSet<>();
            for (Map.Entry<String, List<Expression>> name : entries.unresolved().entrySet()) {
                if (Flow.isTested(name.getValue())) {
                    tested.add(name.getKey());
                }
            }
            for (Map.Entry<String, List<Expression>> name : entries.unresolved().entrySet()) {
                if (name.getValue().stream().noneMatch(Expression::isAssignedTo)) {
                    check(entries, name.getKey(), name.getValue(), tested);
                }
            }
        }
    }

    /** A field of a record, as in {@code ARGV.line.sku}. */
    @Override
    protected void visitIndex(Index index) {
        if (!typeOf(index).is(ValueKind.NIL)) {
            return;
        }
        Value record = typeOf(index.table()).truthy().single();
        Table table = record == null ? null : record.table();
        String name = table == null || table.site() != null ? null : index.key().string();
        if (table == null || name == null || Input.of(index.table()) != null) {

            return;
        }
        List<String> names = List.copyOf(table.names());
        if (table.numbered().isNever() && !names.isEmpty()) {
            findings.add(
                    Spelling.nearest(name, names) != null || !Flow.isTested(List.of(index)),
                    index,
                    "The record has no component named '" + name + "'."
                            + Spelling.suggest(name, names, " It has " + Prose.list(names) + "."));
        } else if (index.table().origin() instanceof Index) {
            findings.error(index, "This is an array, which has no named fields. Read it by position, or with ipairs.");
        }
    }

    private void check(InputUsage entries, String name, List<Expression> places, Set<String> tested) {
        Input table = entries.input();
        boolean proven = true;
        String message;
        if (entries.names().contains(name)) {
            message = "A name becomes a position only where " + table + " and the name are both spelled out. Write "
                    + table + "." + name + ".";
        } else if (tested.contains(name) && Spelling.nearest(name, unread(entries)) == null) {
            // An overload may share the file and declare it.
            return;
        } else {
            // The test of another optional name may guard this one too.
            proven = !entries.mayChange() && (tested.isEmpty() || Spelling.nearest(name, unread(entries)) != null);
            message = "The method declares no " + entries.noun() + " named '" + name + "'."
                    + Spelling.suggest(name, entries.names(), known(entries));
        }
        for (Expression place : places) {
            findings.add(proven, place, message);
        }
    }

    private static List<String> unread(InputUsage entries) {
        List<String> unread = new ArrayList<>();
        for (int i = 0; i < entries.declared().size(); i++) {
            String name = entries.declared().get(i).rootName();
            if (name != null
                    && entries.at(i + 1).isEmpty()
                    && !entries.isReadAsTable(entries.declared().get(i))) {
                unread.add(name);
            }
        }
        return unread;
    }

    private static String known(InputUsage entries) {
        String naming = entries.input() == Input.KEYS ? "@Key(name = ...)" : "@Arg(\"...\")";
        if (entries.declared().stream().anyMatch(entry -> entry.name() == null)) {
            return " Name it with " + naming + ". A parameter gives its own name only if compiled with -parameters.";
        }
        return entries.names().isEmpty()
                ? " Declare it with " + naming + "."
                : " It has " + Prose.list(entries.names()) + ".";
    }
}
