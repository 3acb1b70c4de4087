package io.github.redisscripts.sample.sale;

import io.github.redisscripts.Status;

/** What came of opening a sale. */
public enum Opening {
    @Status(0)
    CREATED,
    @Status(100)
    EXISTS,
    @Status(200)
    NOT_CREATED
}
