package ingot.cli;

import static java.util.Objects.requireNonNullElse;

import ingot.daemon.DaemonSettings;
import ingot.fleet.Policy;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Parses the values of the flags that take a duration or an address. */
final class Converters {
    private static final Pattern ADDRESS = Pattern.compile("(?:\\[([\\p{XDigit}:.]+)]|([\\w.-]+)):(\\d{1,5})");
    private static final Pattern DAYS = Pattern.compile("([1-9]\\d{0,3})d");

    private Converters() {}

    static Duration duration(String text) {
        Matcher days = DAYS.matcher(text);
        Duration duration = days.matches() ? Duration.ofDays(Integer.parseInt(days.group(1))) : Policy.duration(text);
        if (duration == null)
            throw new TypeConversionException(
                    "'" + text + "' is not a duration above zero; write it as 500ms, 10s, 1h30m or 30d");
        return duration;
    }

    static DaemonSettings.Address address(String text) {
        Matcher match = ADDRESS.matcher(text);
        if (!match.matches() || Integer.parseInt(match.group(3)) > 65535) {
            throw new TypeConversionException("'" + text + "' is not ADDRESS:PORT, such as 127.0.0.1:8080");
        }
        return new DaemonSettings.Address(
                requireNonNullElse(match.group(1), match.group(2)), Integer.parseInt(match.group(3)));
    }
}
