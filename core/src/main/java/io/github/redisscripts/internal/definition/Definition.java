package io.github.redisscripts.internal.definition;

import io.github.redisscripts.internal.check.DeploymentKind;
import io.github.redisscripts.internal.check.Problem;
import io.github.redisscripts.internal.codec.arguments.Binder;
import io.github.redisscripts.internal.codec.replies.ReplyDecoder;
import io.github.redisscripts.internal.contract.MethodContract;
import io.github.redisscripts.internal.lua.Edits;
import io.github.redisscripts.internal.lua.LuaScript;
import io.github.redisscripts.internal.lua.NamedResult;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One method, read and checked. Creating a definition needs no connection to Redis.
 *
 * @param subject how messages name the method and its file
 * @param target what its checks assumed of the server
 * @param writesNothing whether the checks proved that no run of the script writes
 * @param keyspaceCommand a command of the script that covers all keys of one node, such as {@code SCAN}; or null
 */
public record Definition(
        MethodContract contract,
        LuaScript script,
        String subject,
        Binder binder,
        ReplyDecoder decoder,
        Collection<NamedResult> namedResults,
        DeploymentKind target,
        boolean writesNothing,
        @Nullable String keyspaceCommand,
        List<Problem> warnings) {

    /** A new set of the edits that make the method's names work in the script. */
    public Edits edits() {
        Edits edits = script.edit();
        NamedTables.rewrite(contract, script, edits);
        namedResults.forEach(result -> result.rewrite(edits));
        return edits;
    }
}
