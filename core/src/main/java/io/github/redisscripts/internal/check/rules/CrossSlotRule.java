package io.github.redisscripts.internal.check.rules;

import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.contract.KeySpec;

/** Key templates that a cluster may put in different slots. */
final class CrossSlotRule extends Rule {

    @Override
    void visitScript() {
        if (facts.context.target() == DeploymentKind.STANDALONE) {
            return;
        }
        KeySpec first = null;
        for (KeySpec key : facts.contract.keys()) {
            // A key that the caller passes in full may contain any hash tag. Such a key is checked at each call.
            if (key.segments().size() == 1 && key.segments().get(0) instanceof KeySpec.Placeholder) {
                continue;
            }
            if (variesOverSpread(key)) {
                warning(
                        null,
                        "The keys of \"" + key.template() + "\" may each lie in another slot, and a cluster refuses"
                                + " such a call. Give them a hash tag that is the same for all elements.");
                return;
            }
            if (first == null) {
                first = key;
            } else if (!first.hashedPart().equals(key.hashedPart())) {
                warning(
                        null,
                        "\"" + first.template() + "\" and \"" + key.template() + "\" may lie in different slots, and a"
                                + " cluster refuses such a call. Put the same hash tag in both, as in \"a:{<id>}\" and"
                                + " \"b:{<id>}\".");
                return;
            }
        }
    }

    private static boolean variesOverSpread(KeySpec key) {
        return key.placeholders()
                .anyMatch(part -> part.ofElement() && key.hashedPart().contains("<" + part.path() + ">"));
    }
}
