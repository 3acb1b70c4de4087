package io.github.redisscripts.check;

import io.github.redisscripts.contract.ArgumentSpec;
import io.github.redisscripts.lua.Kind;
import io.github.redisscripts.lua.Node;
import io.github.redisscripts.lua.Uses;
import java.util.List;

/** A boolean argument taken for a boolean of Lua. It arrives as a string, and every string is true. */
final class AlwaysTrueRule implements Rule {

    @Override
    public String id() {
        return "always-true";
    }

    @Override
    public void check(Subject subject, Findings findings) {
        List<ArgumentSpec> arguments = subject.contract().arguments();
        for (int i = 0; i < arguments.size() && !subject.arguments().mayChange(); i++) {
            ArgumentSpec argument = arguments.get(i);
            Class<?> type = argument.valueType().toClass();
            if (argument.form() == ArgumentSpec.Form.SINGLE
                    && !argument.json()
                    && (type == boolean.class || type == Boolean.class)) {
                check(subject.arguments(), i + 1, findings);
            }
        }
    }

    private static void check(Entries arguments, int position, Findings findings) {
        List<Node> uses = Uses.of(arguments.at(position));
        // Where the script also looks at the value, a test only asks whether the argument is there.
        for (Node use : uses) {
            if (!isTakenForBoolean(use) && !Uses.isConverted(use)) {
                return;
            }
        }
        for (Node use : uses) {
            // In "force or x" the left side is a use of its own.
            if (isTakenForBoolean(use) && !(use.is(Kind.BINARY, "or") && uses.contains(use.child(0)))) {
                findings.add(
                        !arguments.isReadAsWhole(),
                        use.is(Kind.BINARY) ? use.child(1) : use,
                        arguments.label(position)
                                + " arrives as the string '1' or '0'. In Lua both are true, as is 0, and neither equals"
                                + " true or false. Compare it with '1'.");
            }
        }
    }

    private static boolean isTakenForBoolean(Node use) {
        Node other = Uses.comparedWith(use);
        return Uses.isCondition(use) || (other != null && (other.is(Kind.TRUE) || other.is(Kind.FALSE)));
    }
}
