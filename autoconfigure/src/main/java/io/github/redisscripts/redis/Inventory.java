package io.github.redisscripts.redis;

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

    /** The programs that the reply does not show to be there. */
    List<Program> missing(@Nullable Object reply) {
        Set<String> present = reply instanceof List<?> answers ? idsIn(answers) : Set.of();
        return programs.stream()
                .filter(program -> !present.contains(program.id()))
                .toList();
    }

    private Set<String> idsIn(List<?> answers) {
        if (programs.get(0).isFunction()) {
            return Set.copyOf(Libraries.names(answers));
        }
        return IntStream.range(0, answers.size())
                .filter(i -> answers.get(i) instanceof Long exists && exists == 1)
                .mapToObj(i -> programs.get(i).id())
                .collect(Collectors.toSet());
    }
}
