package ingot.cli.status;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgesTest {
    @ParameterizedTest
    @CsvSource({
        "PT1S, ' (1 second ago)'",
        "PT119S, ' (119 seconds ago)'",
        "PT2M, ' (2 minutes ago)'",
        "PT47H59M, ' (47 hours ago)'",
        "P30D, ' (30 days ago)'",
        "-PT1S, ''"
    })
    void anAgeIsGivenInOneUnit(Duration age, String expected) {
        Instant time = Instant.parse("2026-03-01T09:30:00.250Z");
        assertEquals("2026-03-01T09:30:00Z" + expected, Ages.timeAndAge(time, time.plus(age)));
    }
}
