package io.github.redisscripts.check;

import java.util.List;

/** A write in a script that is declared to make none. */
final class ReadOnlyRule implements Rule {

    @Override
    public String id() {
        return "read-only";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        List<String> flags = subject.script().flags();
        boolean flagged = flags != null && flags.contains("no-writes");
        if (!subject.contract().readOnly() && !flagged) {
            return;
        }
        for (RedisCall call : subject.calls()) {
            if (call.writes()) {
                String twin = call.name() + "_RO";
                findings.error(
                        call.argument(0),
                        call.name() + " is a write command, and "
                                + (flagged ? "the script is flagged no-writes" : "the method is readOnly") + ". "
                                + (Commands.find(twin) != null ? "Use " + twin : "Drop the write") + ", or remove "
                                + (flagged ? "the flag." : "readOnly."));
            }
        }
    }
}
