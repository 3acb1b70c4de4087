package io.github.redisscripts.benchmark;

/** How the calls are made. */
enum Work {
    ONE_CALLER("1 caller", 1, 1),
    MANY_CALLERS("64 callers", 64, 1),
    PIPELINE("pipeline of 10,000", 1, Workload.PIPELINE);

    final String label;
    final int threads;
    final int callsAtOnce;

    Work(String label, int threads, int callsAtOnce) {
        this.label = label;
        this.threads = threads;
        this.callsAtOnce = callsAtOnce;
    }
}
