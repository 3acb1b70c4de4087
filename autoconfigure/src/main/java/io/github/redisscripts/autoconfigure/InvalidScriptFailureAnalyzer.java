package io.github.redisscripts.autoconfigure;

import io.github.redisscripts.InvalidScriptException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows the report of the startup checks in place of a stack trace. */
final class InvalidScriptFailureAnalyzer extends AbstractFailureAnalyzer<InvalidScriptException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, InvalidScriptException cause) {
        return new FailureAnalysis(
                cause.getMessage(),
                "Fix each error as its last line says. To run these checks in a unit test, call ScriptChecks.verify.",
                cause);
    }
}
