/**
 * Runs single calls, and holds the retry policy that batches follow too. A {@code Request} is a method's
 * {@code CallPlan} with arguments; a {@code Call} runs it once, in one or more {@code Attempt}s.
 */
@NullMarked
package io.github.redisscripts.internal.execution;

import org.jspecify.annotations.NullMarked;
