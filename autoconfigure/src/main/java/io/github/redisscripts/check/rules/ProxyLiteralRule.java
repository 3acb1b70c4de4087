package io.github.redisscripts.check.rules;

import io.github.redisscripts.check.RedisCall;
import io.github.redisscripts.check.Target;
import io.github.redisscripts.lua.Access;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;

/** What a proxy cannot route, since it reads the text of a script and does not run it. */
final class ProxyLiteralRule implements Rule {

    @Override
    public String id() {
        return "proxy-literal";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        if (subject.target() != Target.PROXY) {
            return;
        }
        if (subject.contract().keys().isEmpty()) {
            findings.error(null, "A proxy routes a script by its keys, and the method has none. Add a @Key.");
        }
        for (RedisCall call : subject.calls()) {
            if (!call.argument(0).is(Kind.STRING)) {
                findings.error(
                        call.argument(0), "A proxy needs the command's name as a literal string. Write it here.");
            }
            for (Node key : call.keys()) {
                boolean aliased = key.is(Kind.NAME)
                        || (key.is(Kind.INDEX)
                                && Access.of(key) != null
                                && !key.child(0).isGlobal("KEYS"));
                if (key.is(Kind.INDEX)
                        && key.child(0).isGlobal("KEYS")
                        && !key.child(1).is(Kind.NUMBER)
                        && !key.child(1).is(Kind.STRING)) {
                    findings.error(key, "A proxy does not work out a key's position. Write KEYS.name or KEYS[n] here.");
                } else if (key.is(Kind.INDEX)
                        && key.child(0).is(Kind.INDEX)
                        && key.child(0).child(0).isGlobal("KEYS")) {
                    findings.error(
                            key, "A proxy cannot route by the elements of a spread. Declare each key by itself.");
                } else if (aliased && UndeclaredKeyRule.undeclaredSource(key) == null) {
                    findings.error(
                            key, "A proxy does not follow a variable to its key. Write KEYS.name or KEYS[n] here.");
                }
            }
        }
    }
}
