/** Internal: describes a script interface as keys, arguments and results. */
@NullMarked
package io.github.redisscripts.contract;

import org.jspecify.annotations.NullMarked;
