package io.github.redisscripts.sample;

import io.github.redisscripts.InvalidScriptArgumentException;
import io.github.redisscripts.OutcomeUnknownException;
import io.github.redisscripts.RedisScriptException;
import io.github.redisscripts.ScriptNotRunException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.method.annotation.HandlerMethodValidationException;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;

/** Answers bad requests and Redis's faults with problem details that tell a client whether to send again. */
@RestControllerAdvice
class Problems extends ResponseEntityExceptionHandler {

    @ExceptionHandler
    ProblemDetail notRun(ScriptNotRunException ex) {
        logger.warn(ex.getMessage());
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.SERVICE_UNAVAILABLE, "Nothing was done. It is safe to try again.");
    }

    @ExceptionHandler
    ProblemDetail outcomeUnknown(OutcomeUnknownException ex) {
        logger.warn(ex.getMessage());
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.GATEWAY_TIMEOUT, "The request may have been carried out. Check before trying again.");
    }

    @ExceptionHandler
    ProblemDetail invalidArgument(InvalidScriptArgumentException ex) {
        logger.debug(ex.getMessage());
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.BAD_REQUEST, "The request holds a value that cannot be stored.");
    }

    @ExceptionHandler
    ProblemDetail fault(RedisScriptException ex) {
        logger.error("A script failed", ex);
        return ProblemDetail.forStatus(HttpStatus.INTERNAL_SERVER_ERROR);
    }

    @Override
    protected @Nullable ResponseEntity<Object> handleHandlerMethodValidationException(
            HandlerMethodValidationException ex, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        ex.getBody()
                .setDetail(ex.getParameterValidationResults().stream()
                        .flatMap(result -> result.getResolvableErrors().stream()
                                .map(error -> result.getMethodParameter().getParameterName() + " "
                                        + error.getDefaultMessage()))
                        .collect(Collectors.joining("; ")));
        return super.handleHandlerMethodValidationException(ex, headers, status, request);
    }
}
