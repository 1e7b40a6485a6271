package ingot.cli.status;

import ingot.status.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Prints a past time together with its age. */
final class Ages {
    private Ages() {}

    /** Returns text such as "2026-03-01T09:30:00Z (3 hours ago)". A time that is ahead of this clock gets no age. */
    static String timeAndAge(Instant time, Instant now) {
        String exact = time.truncatedTo(ChronoUnit.SECONDS).toString();
        return time.isAfter(now) ? exact : exact + " (" + inLargestUnit(Duration.between(time, now)) + " ago)";
    }

    private static String inLargestUnit(Duration age) {
        if (age.toDays() >= 2) return age.toDays() + " days";
        if (age.toHours() >= 2) return age.toHours() + " hours";
        if (age.toMinutes() >= 2) return age.toMinutes() + " minutes";
        return Text.count((int) age.toSeconds(), "second");
    }
}
