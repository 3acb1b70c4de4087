package io.github.redisscripts.internal.check;

/** What the scripts will run on, which decides how strict the rules about keys are. */
public enum DeploymentKind {
    STANDALONE,
    CLUSTER,
    PROXY
}
