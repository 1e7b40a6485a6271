package ingot.fleet.kinds;

import ingot.fleet.Window;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type.ListOf;
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.Values;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the Fleet's maintenance windows. */
final class WindowReader {
    private static final Pattern TIME = Pattern.compile("([01]?\\d|2[0-3]):([0-5]\\d)|24:00");

    private static final Field<List<Set<DayOfWeek>>> DAYS = Field.optional(
            "days",
            new ListOf<>(new Text<>(WindowReader::days)),
            "The days on which the window opens; by default, every day.");
    private static final Field<LocalTime> FROM =
            Field.required("from", new Text<>(WindowReader::opening), "When it opens, as HH:MM.");
    private static final Field<LocalTime> TO =
            Field.required("to", new Text<>(WindowReader::time), "When it closes, as HH:MM.");
    private static final Field<ZoneId> ZONE =
            Field.optional("timeZone", new Text<>(WindowReader::zone), "Such as Europe/Berlin; UTC by default.");
    static final Struct STRUCT = Struct.of(DAYS, FROM, TO, ZONE);

    private WindowReader() {}

    /** Refuses an empty list of days, which would otherwise open the window on every day. */
    static void check(Values window, DocumentProblems problems) {
        List<Set<DayOfWeek>> days = window.get(DAYS);
        if (days != null && days.isEmpty() && problems.firstError() == null)
            problems.error(
                    window.placeOf(DAYS), "a maintenance window's days names no day; leave it out for every day");
    }

    static Window of(Values window) {
        Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
        window.get(DAYS, List.of()).forEach(days::addAll);
        return new Window(
                days.isEmpty() ? EnumSet.allOf(DayOfWeek.class) : days,
                window.require(FROM),
                window.require(TO),
                window.get(ZONE, ZoneOffset.UTC));
    }

    /** Parses one day, or a range such as Mon-Fri. */
    private static Set<DayOfWeek> days(String text) {
        String[] ends = text.split("\\s*-\\s*", 2);
        DayOfWeek day = day(ends[0]);
        DayOfWeek last = day(ends[ends.length - 1]);
        Set<DayOfWeek> days = EnumSet.of(last);
        for (; day != last; day = day.plus(1)) days.add(day);
        return days;
    }

    private static DayOfWeek day(String text) {
        return Arrays.stream(DayOfWeek.values())
                .filter(day -> text.length() >= 3 && day.name().startsWith(text.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() ->
                        new InvalidValue(Spelling.cantBe(text) + "; write a day like Sat, or a range like Mon-Fri"));
    }

    private static LocalTime opening(String text) {
        if (text.equals("24:00"))
            throw new InvalidValue("can't be 24:00; write 00:00, and name the day that begins then");
        return time(text);
    }

    private static LocalTime time(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches()) throw new InvalidValue(Spelling.cantBe(text) + "; write a time of day like 22:30");
        return time.group(1) == null
                ? LocalTime.MIDNIGHT
                : LocalTime.of(Integer.parseInt(time.group(1)), Integer.parseInt(time.group(2)));
    }

    private static ZoneId zone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new InvalidValue(Spelling.cantBe(text) + "; write a zone like Europe/Oslo, or UTC");
        }
    }
}
