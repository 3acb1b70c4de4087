package io.github.redisscripts.test;

import static java.util.Objects.requireNonNull;

import io.github.redisscripts.program.CoverageCounter;
import io.github.redisscripts.program.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/** Adds up the counters of all programs by file, since several methods may share a file or include one. */
final class Coverage {

    private final Map<String, FileCoverage> files = new TreeMap<>();
    private final Map<Program, List<LongConsumer>> counters = new HashMap<>();

    void add(Program program) {
        SourcePaths paths = new SourcePaths(program.script());
        List<LongConsumer> totals = new ArrayList<>();
        for (CoverageCounter counter : program.counters()) {
            String path = paths.of(counter.location().file());
            totals.add(
                    path == null
                            ? count -> {}
                            : files.computeIfAbsent(path, FileCoverage::new).totalOf(counter));
        }
        counters.put(program, totals);
    }

    void count(Program program, Map<Integer, Long> counts) {
        List<LongConsumer> totals = requireNonNull(counters.get(program));
        counts.forEach((number, count) -> totals.get(number).accept(count));
    }

    String toLcov() {
        return files.values().stream().map(FileCoverage::toLcov).collect(Collectors.joining());
    }
}
