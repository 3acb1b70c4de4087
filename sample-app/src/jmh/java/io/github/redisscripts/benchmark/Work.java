package io.github.redisscripts.benchmark;

/** How the calls are made. */
enum Work {
    ONE_CALLER("1 caller", "call", 1, 1),
    MANY_CALLERS("64 callers", "call", 64, 1),
    PIPELINE("pipeline of 10,000", "pipeline", 1, Workload.PIPELINE),
    ASYNC("256 async calls in flight", "async", 1, Workload.PIPELINE),
    FEW_TRANSACTIONS("transactions, 8 threads", "transaction", 8, 1),
    MANY_TRANSACTIONS("transactions, 1,000 threads", "transaction", 1_000, 1);

    final String label;

    /** The method of {@link DeductBenchmark}. */
    final String method;

    final int threads;
    final int callsAtOnce;

    Work(String label, String method, int threads, int callsAtOnce) {
        this.label = label;
        this.method = method;
        this.threads = threads;
        this.callsAtOnce = callsAtOnce;
    }
}
