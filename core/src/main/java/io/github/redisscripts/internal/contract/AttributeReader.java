package io.github.redisscripts.internal.contract;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.format.datetime.standard.DurationFormatterUtils;

/** Reads the annotation attributes that may hold {@code ${...}} properties. */
record AttributeReader(UnaryOperator<String> properties, Consumer<String> problems) {

    /**
     * The text with its properties resolved. If a property is missing, reports the property and returns the text
     * unchanged.
     */
    String text(String written) {
        try {
            return properties.apply(written);
        } catch (IllegalArgumentException ex) {
            problems.accept(ex.getMessage() + ". Set the property, or give a default as in ${name:default}.");
            return written;
        }
    }

    /** A positive duration, or null when the attribute is empty or its problem was reported. */
    @Nullable Duration duration(String attribute, String written, String examples) {
        String text = text(written);
        if (text.isEmpty() || text.contains("${")) {
            return null;
        }
        try {
            Duration duration = DurationFormatterUtils.detectAndParse(text);
            if (duration.compareTo(Duration.ZERO) > 0) {
                return duration;
            }
            problems.accept("The " + attribute + " \"" + text + "\" must be more than zero.");
        } catch (IllegalArgumentException ex) {
            problems.accept("The " + attribute + " \"" + text + "\" is not a duration such as " + examples + ".");
        }
        return null;
    }
}
