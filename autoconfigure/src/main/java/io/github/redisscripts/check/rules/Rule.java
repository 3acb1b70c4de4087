package io.github.redisscripts.check.rules;

/** One kind of fault. A rule reports an error only with proof, and says nothing where it cannot tell. */
interface Rule {

    /** What reports and {@code unchecked} call it. */
    String id();

    void check(Subject subject, Findings findings);
}
