package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.check.Spelling;
import io.github.redisscripts.contract.Entry;
import io.github.redisscripts.lua.Input;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Uses;
import java.util.List;
import java.util.Set;

/** A key or an argument that the script never reads, and a key that it reads only as a value. */
final class UnusedRule implements Rule {

    @Override
    public String id() {
        return "unused";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        for (Entries entries : subject.keysAndArguments()) {
            if (entries.isReadAsWhole() || entries.mayChange()) {
                continue;
            }
            for (int position = 1; position <= entries.declared().size(); position++) {
                List<Node> places = entries.at(position);
                if (subject.contract()
                        .guarantee()
                        .namesReceiptBy(entries.declared().get(position - 1))) {
                    continue;
                }
                if (isUnread(entries, position)) {
                    findings.warning(
                            null,
                            subject.script().name() + " never reads " + entries.label(position) + ". Use the "
                                    + entries.noun() + ", or remove it from the method.");
                } else if (entries.input() == Input.KEYS && isOnlyValue(places, subject)) {
                    findings.warning(
                            places.get(0),
                            entries.label(position) + " is used only as a value, yet a cluster routes by it."
                                    + " Pass it with @Arg.");
                }
            }
        }
    }

    private static boolean isUnread(Entries entries, int position) {
        Entry entry = entries.declared().get(position - 1);
        if (!entries.at(position).isEmpty() || entries.isReadAsTable(entry)) {
            return false;
        }
        // A misspelt or misplaced name has its own report.
        Set<String> unresolved = entries.unresolved().keySet();
        String name = entry.rootName();
        if (name != null && (unresolved.contains(name) || Spelling.nearest(name, unresolved) != null)) {
            return false;
        }
        return !entry.spreads()
                || !(entries.isCounted()
                        || entries.byPosition().keySet().stream().anyMatch(read -> read > position));
    }

    private static boolean isOnlyValue(List<Node> places, Subject subject) {
        for (Node place : places) {
            if (mayBeKeyOfCall(place, subject)) {
                return false;
            }
        }
        List<Node> uses = Uses.of(places);
        for (Node use : uses) {
            if (Uses.isConverted(use) || isDecoded(use)) {
                return uses.stream().noneMatch(any -> mayBeKeyOfCall(any, subject));
            }
        }
        for (Node use : uses) {
            RedisCall call = subject.callAt(use.parent());
            if (call == null ? Uses.comparedWith(use) == null : !call.takesAsValue(use)) {
                return false;
            }
        }
        return !uses.isEmpty();
    }

    private static boolean isDecoded(Node use) {
        return use.parent().is(Kind.CALL) && use.parent().child(0).isMember("cjson", "decode");
    }

    private static boolean mayBeKeyOfCall(Node use, Subject subject) {
        RedisCall call = subject.callAt(use.parent());
        return call != null && !call.takesAsValue(use);
    }
}
