package ingot.fleet;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A weekly maintenance window, in which running hosts may be disturbed. The window opens on each of {@code days}, and
 * closes on the following day if {@code to} is not after {@code from}.
 */
public record Window(Set<DayOfWeek> days, LocalTime from, LocalTime to, ZoneId zone) {
    /** Returns whether the window is open at that time. */
    public boolean isOpenAt(Instant time) {
        LocalDate today = time.atZone(zone).toLocalDate();
        return Stream.of(today, today.minusDays(1))
                .filter(day -> days.contains(day.getDayOfWeek()))
                .anyMatch(day -> !time.isBefore(at(day, from))
                        && time.isBefore(at(to.isAfter(from) ? day : day.plusDays(1), to)));
    }

    /** Returns the first time after the given one at which the window opens. */
    public Instant next(Instant time) {
        return Stream.iterate(time.atZone(zone).toLocalDate(), day -> day.plusDays(1))
                .filter(day -> days.contains(day.getDayOfWeek()))
                .map(day -> at(day, from))
                .filter(time::isBefore)
                // When daylight saving time begins, the clocks may skip the whole window.
                .filter(this::isOpenAt)
                .findFirst()
                .orElseThrow();
    }

    private Instant at(LocalDate day, LocalTime time) {
        return ZonedDateTime.of(day, time, zone).toInstant();
    }
}
