/** Runs single calls, and holds the retry policy that batches follow too. It uses none of its sub-packages. */
@NullMarked
package io.github.redisscripts.execution;

import org.jspecify.annotations.NullMarked;
