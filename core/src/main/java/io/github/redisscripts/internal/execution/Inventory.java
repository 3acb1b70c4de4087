package io.github.redisscripts.internal.execution;

import io.github.redisscripts.internal.client.connection.Query;
import io.github.redisscripts.internal.client.protocol.Result;
import io.github.redisscripts.internal.program.Program;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Asks a node which of the given programs it lacks. The programs are all scripts, or all functions of one application.
 */
public record Inventory(List<Program> programs) {

    private static final Pattern EXISTS = Pattern.compile("ERR Library '\\w+' already exists");

    public static List<byte[]> loadCommand(Program program) {
        return Query.concat(
                Query.words(program.isFunction() ? "FUNCTION" : "SCRIPT", "LOAD"), List.of(program.source()));
    }

    /**
     * Whether a load failed only because the library already exists. A library's name contains the hash of its content,
     * so the existing library is the same.
     */
    public static boolean existed(Result.ServerError loadFailure) {
        return EXISTS.matcher(loadFailure.text()).matches();
    }

    /** The names in a reply to {@code FUNCTION LIST}; each entry starts with {@code library_name} and the name. */
    public static List<String> libraryNames(List<?> reply) {
        return reply.stream()
                .map(library -> Result.Value.textOf(((List<?>) library).get(1)))
                .toList();
    }

    public boolean ofFunctions() {
        return programs.get(0).isFunction();
    }

    public List<byte[]> command() {
        return ofFunctions()
                ? Query.words("FUNCTION", "LIST", "LIBRARYNAME", programs.get(0).libraryPrefix() + "*")
                : Query.words(Stream.concat(
                                Stream.of("SCRIPT", "EXISTS"), programs.stream().map(Program::id))
                        .toArray(String[]::new));
    }

    /** The programs that the node lacks, or about which its answer says nothing. */
    public List<Program> missing(Result answer) {
        Set<String> present = idsIn(answer.elements());
        return programs.stream()
                .filter(program -> !present.contains(program.id()))
                .toList();
    }

    private Set<String> idsIn(List<?> answers) {
        if (ofFunctions()) {
            return Set.copyOf(libraryNames(answers));
        }
        return IntStream.range(0, answers.size())
                .filter(i -> answers.get(i) instanceof Long exists && exists == 1)
                .mapToObj(i -> programs.get(i).id())
                .collect(Collectors.toSet());
    }
}
