package io.github.redisscripts.check;

import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Uses;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A name in {@code KEYS} or {@code ARGV} that will not be turned into a position, and so reads nil. */
final class UnknownNameRule implements Rule {

    @Override
    public String id() {
        return "unknown-name";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        for (Entries entries : subject.keysAndArguments()) {
            if (entries.unresolved().isEmpty()) {
                continue;
            }
            Set<String> tested = new HashSet<>();
            for (Map.Entry<String, List<Node>> name : entries.unresolved().entrySet()) {
                if (Uses.anyIsTested(Uses.of(name.getValue()))) {
                    tested.add(name.getKey());
                }
            }
            for (Map.Entry<String, List<Node>> name : entries.unresolved().entrySet()) {
                if (name.getValue().stream().noneMatch(Node::isAssignedTo)) {
                    check(entries, name.getKey(), name.getValue(), tested, findings);
                }
            }
        }
    }

    private static void check(Entries entries, String name, List<Node> places, Set<String> tested, Findings findings) {
        Input table = entries.input();
        int last = entries.declared().size();
        boolean proven = true;
        String message;
        if (entries.names().contains(name)) {
            message = "A name becomes a position only where " + table + " and the name are both spelled out. Write "
                    + table + "." + name + ".";
        } else if (entries.spreads()
                && name.equals(entries.declared().get(last - 1).name())) {
            message = "'" + name + "' spreads over any number of positions, so it has no name in Lua. Write: for i = "
                    + last + ", #" + table + " do ... " + table + "[i] ... end.";
        } else if (tested.contains(name) && Spelling.nearest(name, unread(entries)) == null) {
            // An overload may share the file and declare it.
            return;
        } else {
            // The test of another optional name may guard this one too.
            proven = !entries.mayChange() && (tested.isEmpty() || Spelling.nearest(name, unread(entries)) != null);
            message = "The method declares no " + entries.noun() + " named '" + name + "'."
                    + Spelling.suggest(name, entries.names(), known(entries));
        }
        for (Node place : places) {
            findings.add(proven, place, message);
        }
    }

    private static List<String> unread(Entries entries) {
        List<String> unread = new ArrayList<>();
        for (int i = 0; i < entries.declared().size(); i++) {
            String name = entries.declared().get(i).name();
            if (name != null && entries.at(i + 1).isEmpty()) {
                unread.add(name);
            }
        }
        return unread;
    }

    private static String known(Entries entries) {
        String naming = entries.input() == Input.KEYS ? "@Key(name = ...)" : "@Arg(\"...\")";
        if (entries.declared().stream().anyMatch(entry -> entry.name() == null)) {
            return " Name it with " + naming + ". A parameter gives its own name only if compiled with -parameters.";
        }
        return entries.names().isEmpty()
                ? " Declare it with " + naming + "."
                : " It has " + Prose.list(entries.names()) + ".";
    }
}
