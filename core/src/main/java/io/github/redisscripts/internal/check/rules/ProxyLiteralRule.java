package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.check.facts.RedisCall;
import io.github.redisscripts.internal.lua.Expression;
import io.github.redisscripts.internal.lua.Expression.Index;
import io.github.redisscripts.internal.lua.Expression.Name;
import io.github.redisscripts.internal.lua.Expression.NumberLiteral;
import io.github.redisscripts.internal.lua.Expression.StringLiteral;
import io.github.redisscripts.internal.lua.Input;

/** What a proxy cannot route, since it reads the text of a script and does not run it. */
final class ProxyLiteralRule extends Rule {

    @Override
    void visitScript() {
        if (facts.context.target() == DeploymentKind.PROXY
                && facts.contract.keys().isEmpty()) {
            error(null, "A proxy routes a script by its keys, and the method has none. Add a @Key.");
        }
    }

    @Override
    void visitCommand(RedisCall call) {
        if (facts.context.target() != DeploymentKind.PROXY) {
            return;
        }
        if (!(call.argument(0) instanceof StringLiteral)) {
            error(call.argument(0), "A proxy needs the command's name as a literal string. Write it here.");
        }
        call.keys().forEach(this::checkKey);
    }

    private void checkKey(Expression key) {
        if (key instanceof Index entry && entry.table().isGlobal("KEYS")) {
            if (!(entry.key() instanceof NumberLiteral) && !(entry.key() instanceof StringLiteral)) {
                error(key, "A proxy does not work out a key's position. Write KEYS.name or KEYS[n] here.");
            }
        } else if (key instanceof Index element
                && element.table() instanceof Index spread
                && spread.table().isGlobal("KEYS")) {
            error(key, "A proxy cannot route by the elements of a spread. Declare each key by itself.");
        } else if ((key instanceof Name || (key instanceof Index && Input.ofEntry(key) != null))
                && RedisCall.undeclaredSourceOf(key) == null) {
            error(key, "A proxy does not follow a variable to its key. Write KEYS.name or KEYS[n] here.");
        }
    }
}
