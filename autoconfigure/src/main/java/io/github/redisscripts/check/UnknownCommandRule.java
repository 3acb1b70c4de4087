package io.github.redisscripts.check;

import java.util.Set;

/** A command that is probably misspelt. Never an error, since a server may have commands that the table lacks. */
final class UnknownCommandRule implements Rule {

    // Added by Redis 7.2 to 8 or by Valkey, and often one letter from an older command.
    private static final Set<String> NEWER = Set.of(("HEXPIRE HEXPIREAT HEXPIRETIME HPEXPIRE HPEXPIREAT HPEXPIRETIME"
                    + " HPERSIST HTTL HPTTL HGETDEL HGETEX HSETEX XACKDEL XDELEX DELEX DELIFEQ DIGEST MSETEX WAITAOF"
                    + " VADD VCARD VDIM VEMB VGETATTR VINFO VISMEMBER VLINKS VRANDMEMBER VRANGE VREM VSETATTR VSIM")
            .split(" ", -1));

    @Override
    public String id() {
        return "unknown-command";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        for (RedisCall call : subject.calls()) {
            String name = call.name();
            // Modules name their commands like JSON.SET.
            if (call.command() == null && !name.isEmpty() && !name.contains(".") && !NEWER.contains(name)) {
                String suggestion = name.contains(" ")
                        ? " Pass each word as an argument of its own."
                        : Spelling.suggest(name, Commands.names(), " If your server has it, switch this rule off.");
                findings.warning(call.argument(0), "Redis has no command " + name + "." + suggestion);
            }
        }
    }
}
