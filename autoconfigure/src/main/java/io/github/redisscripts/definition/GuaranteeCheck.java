package io.github.redisscripts.definition;

import io.github.redisscripts.check.Target;
import io.github.redisscripts.check.TypedScript;
import io.github.redisscripts.contract.Guarantee;
import io.github.redisscripts.contract.MethodContract;
import io.github.redisscripts.lua.LuaScript;
import java.util.List;
import java.util.function.Consumer;

/** Refuses a guarantee that the script, the result type or the kind of server make impossible. */
final class GuaranteeCheck {

    private GuaranteeCheck() {}

    static void run(MethodContract contract, TypedScript typed, Target target, Consumer<String> problems) {
        LuaScript script = typed.script();
        Guarantee guarantee = contract.guarantee();
        List<String> flags = script.flags();
        boolean noWrites = flags != null && flags.contains("no-writes");
        if (contract.readOnly() && flags != null && !noWrites) {
            problems.accept(
                    "The method is readOnly, so the #!lua line of " + script.name() + " needs flags=no-writes.");
        }
        if (guarantee.kind() == Guarantee.Kind.EXACTLY_ONCE && noWrites) {
            problems.accept("The #!lua line of " + script.name() + " has flags=no-writes, so the receipt of an"
                    + " exactly-once call cannot be written. Remove the flag, or make the method readOnly instead.");
        }
        if (guarantee.kind() == Guarantee.Kind.EXACTLY_ONCE
                && typed.calls().stream().anyMatch(call -> call.name().equals("SELECT"))) {
            problems.accept(script.name() + " calls SELECT, so its outcome would be stored in another database than its"
                    + " receipt. Use a connection factory for that database instead.");
        }
        if (contract.result().inReceipt() && guarantee.callerId() == null) {
            problems.accept(
                    "Only a method with a @RequestId has a Receipt to return. Add one, or return the value alone.");
        }
        if (guarantee.replicas() > 0 && target == Target.PROXY) {
            problems.accept("replicas needs WAIT on the connection that ran the script, which a proxy cannot promise."
                    + " Remove replicas, or connect to Redis directly.");
        }
    }
}
