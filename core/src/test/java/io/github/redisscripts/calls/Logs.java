package io.github.redisscripts.calls;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/** Captures what any thread logs until the capture is closed. */
public final class Logs implements AutoCloseable {

    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final List<Logger> debugged = new ArrayList<>();
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            lines.add(event.getLevel() + " " + event.getLoggerName() + ": " + event.getFormattedMessage());
            if (event.getThrowableProxy() != null) {
                lines.add(ThrowableProxyUtil.asString(event.getThrowableProxy()));
            }
        }
    };

    public Logs() {
        appender.start();
        logger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    }

    /** Also captures a logger's debug messages. */
    public void debug(String name) {
        Logger logger = logger(name);
        logger.setLevel(Level.DEBUG);
        debugged.add(logger);
    }

    public String text() {
        return String.join("\n", lines);
    }

    private static Logger logger(String name) {
        return (Logger) LoggerFactory.getLogger(name);
    }

    @Override
    public void close() {
        debugged.forEach(logger -> logger.setLevel(null));
        logger(Logger.ROOT_LOGGER_NAME).detachAppender(appender);
    }
}
