package io.github.redisscripts.internal.codec;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The built-in types as text, both ways. */
public final class TextForms {

    /** Keeps {@code 1E+999999999} from being spelled out. */
    private static final int MAX_SCALE = 10_000;

    private static final Pattern INTEGER = Pattern.compile("-?[0-9]+");
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private static final Map<Class<?>, Function<String, Object>> READERS = Map.ofEntries(
            entry(String.class, text -> text),
            entry(CharSequence.class, text -> text),
            entry(Long.class, text -> Long.valueOf(matching(INTEGER, text))),
            entry(Integer.class, text -> Integer.valueOf(matching(INTEGER, text))),
            entry(Short.class, text -> Short.valueOf(matching(INTEGER, text))),
            entry(Byte.class, text -> Byte.valueOf(matching(INTEGER, text))),
            entry(BigInteger.class, text -> new BigInteger(matching(INTEGER, text))),
            entry(BigDecimal.class, BigDecimal::new),
            entry(Double.class, text -> floating(text, BigDecimal::doubleValue)),
            entry(Float.class, text -> (float) floating(text, BigDecimal::floatValue)),
            entry(UUID.class, text -> UUID.fromString(matching(UUID_TEXT, text))),
            entry(Instant.class, Instant::parse),
            entry(Duration.class, Duration::parse),
            entry(Period.class, Period::parse),
            entry(LocalDate.class, LocalDate::parse),
            entry(LocalTime.class, LocalTime::parse),
            entry(LocalDateTime.class, LocalDateTime::parse),
            entry(OffsetTime.class, OffsetTime::parse),
            entry(OffsetDateTime.class, OffsetDateTime::parse),
            entry(ZonedDateTime.class, ZonedDateTime::parse),
            entry(Year.class, text -> Year.of(Integer.parseInt(text))),
            entry(YearMonth.class, YearMonth::parse),
            entry(MonthDay.class, MonthDay::parse),
            entry(ZoneId.class, ZoneId::of),
            entry(ZoneOffset.class, ZoneOffset::of));

    private TextForms() {}

    /** Parses text, and throws some runtime exception when it is not of the type. */
    public static @Nullable Function<String, Object> reader(Class<?> type) {
        if (!type.isEnum()) {
            return READERS.get(type);
        }
        Map<String, Object> constants = new HashMap<>();
        for (Object constant : type.getEnumConstants()) {
            constants.put(((Enum<?>) constant).name(), constant);
        }
        return name -> requireNonNull(constants.get(name));
    }

    public static @Nullable Function<Object, String> writer(Class<?> type) {
        if (type.isEnum()) {
            return value -> ((Enum<?>) value).name();
        }
        if (type == Boolean.class) {
            return value -> (Boolean) value ? "1" : "0";
        }
        if (type == BigDecimal.class) {
            return value -> plain((BigDecimal) value);
        }
        if (type == Double.class) {
            return value -> shortest((Double) value, 15, BigDecimal::doubleValue);
        }
        if (type == Float.class) {
            return value -> shortest(((Float) value).doubleValue(), 6, BigDecimal::floatValue);
        }
        return READERS.containsKey(type) ? Object::toString : null;
    }

    // Double.toString is not used, because its digits differ between Java versions.
    private static String shortest(double value, int safeDigits, ToDoubleFunction<BigDecimal> readBack) {
        if (Double.isNaN(value)) {
            throw new ConversionFailure("is not a number (NaN)");
        }
        if (Double.isInfinite(value)) {
            return value > 0 ? "+inf" : "-inf";
        }
        BigDecimal exact = new BigDecimal(value);
        for (int digits = safeDigits; ; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if (readBack.applyAsDouble(rounded) == value) {
                return rounded.stripTrailingZeros().toPlainString();
            }
        }
    }

    private static String plain(BigDecimal value) {
        checkScale(value.scale());
        return value.toPlainString();
    }

    public static void checkScale(long scale) {
        if (Math.abs(scale) > MAX_SCALE) {
            throw new ConversionFailure("has a scale beyond " + MAX_SCALE + " digits");
        }
    }

    private static double floating(String text, ToDoubleFunction<BigDecimal> narrow) {
        if (text.equals("inf") || text.equals("+inf") || text.equals("-inf")) {
            return text.equals("-inf") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        double value = narrow.applyAsDouble(new BigDecimal(text));
        Assert.isTrue(Double.isFinite(value), "Out of range");
        // A BigDecimal has no negative zero.
        return value == 0 && text.startsWith("-") ? -0.0 : value;
    }

    private static String matching(Pattern pattern, String text) {
        Assert.isTrue(pattern.matcher(text).matches(), "Malformed");
        return text;
    }
}
