package io.github.redisscripts.redis;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks a node which of some programs it lacks. They are all scripts, or all functions of one application. */
record Inventory(List<Program> programs) {

    List<byte[]> command() {
        Program first = programs.get(0);
        return first.isFunction()
                ? Libraries.listCommand(first.libraryPrefix())
                : Resp.words(Stream.concat(
                                Stream.of("SCRIPT", "EXISTS"), programs.stream().map(Program::id))
                        .toArray(String[]::new));
    }

    /** The ids of the programs that the reply does not show to be there. */
    Set<String> missing(@Nullable Object reply) {
        Set<String> missing = programs.stream().map(Program::id).collect(Collectors.toCollection(LinkedHashSet::new));
        if (reply instanceof List<?> answers) {
            if (programs.get(0).isFunction()) {
                Libraries.names(answers).forEach(missing::remove);
            } else {
                IntStream.range(0, answers.size())
                        .filter(i -> answers.get(i) instanceof Long exists && exists == 1)
                        .forEach(i -> missing.remove(programs.get(i).id()));
            }
        }
        return missing;
    }
}
