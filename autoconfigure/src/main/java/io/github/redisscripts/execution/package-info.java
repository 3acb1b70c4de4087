/** Runs single calls, pipelines and transactions, all under one retry policy. */
@NullMarked
package io.github.redisscripts.execution;

import org.jspecify.annotations.NullMarked;
