package io.github.redisscripts.internal.check.facts;

import io.github.redisscripts.internal.lua.LuaNode;
import io.github.redisscripts.internal.lua.values.Analysis;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A command in one call of the function that it stands in.
 *
 * @param path the call sites that lead to it, and then its own node
 */
public record CommandRun(RedisCall call, Analysis types, List<LuaNode> path) {

    /** All the commands of a script, in the order in which they would run. */
    public static List<CommandRun> in(ScriptFacts facts) {
        List<CommandRun> runs = new ArrayList<>();
        Set<LuaNode> followed = new HashSet<>();
        for (ScriptFacts inner : facts.perCall) {
            for (RedisCall call : inner.commands()) {
                followed.add(call.node());
                List<LuaNode> path = new ArrayList<>(inner.callSites());
                path.add(call.node());
                runs.add(new CommandRun(call, inner.types(), path));
            }
        }
        for (RedisCall call : facts.commands()) {
            if (!followed.contains(call.node())) {
                runs.add(new CommandRun(call, facts.types(), List.of(call.node())));
            }
        }
        runs.sort(CommandRun::compare);
        return runs;
    }

    private static int compare(CommandRun one, CommandRun other) {
        int fork = one.forkWith(other);
        return Integer.compare(one.path.get(fork).id(), other.path.get(fork).id());
    }

    /** The first step at which two paths differ, or the last step of the shorter path. */
    private int forkWith(CommandRun other) {
        int step = 0;
        while (step + 1 < Math.min(path.size(), other.path.size()) && path.get(step) == other.path.get(step)) {
            step++;
        }
        return step;
    }

    /** Whether a run of the script makes both this command and a later one, as far as their places show. */
    public boolean runsWith(CommandRun later) {
        int fork = forkWith(later);
        LuaNode first = path.get(fork);
        LuaNode second = later.path.get(fork);
        boolean together = first.block().contains(second)
                || (second.block().contains(first)
                        && !first.block().endsByLeaving()
                        && first.enclosingFunction() == second.enclosingFunction());
        return together && alwaysRunsAfter(fork) && later.alwaysRunsAfter(fork);
    }

    private boolean alwaysRunsAfter(int step) {
        return path.stream().skip(step + 1L).allMatch(Paths::alwaysRuns);
    }
}
