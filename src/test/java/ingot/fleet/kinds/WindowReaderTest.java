package ingot.fleet.kinds;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.fleet.DesiredState;
import ingot.fleet.Window;
import ingot.fleet.harness.Repo;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** 2030-01-05 is a Saturday. Oslo's clocks go forward on 31 March, and back on 27 October. */
class WindowReaderTest {
    private static DesiredState read(String windows) {
        return Repo.small()
                .with("fleet.yaml", Repo.fleet("maintenanceWindows: " + windows))
                .read();
    }

    private static Window window(String fields) {
        DesiredState state = read("[{" + fields + "}]");
        assertEquals(List.of(), state.problems());
        return state.policy().windows().get(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            from: "01:00", to: "03:00"                                      | 01-05T00:00 | 01-05T01:00 | 01-05T03:00
            from: 1:00, to: 3:00                                            | 01-05T01:00 | 01-06T01:00 | 01-06T03:00
            from: 22:30, to: 04:00                                          | 01-05T12:00 | 01-05T22:30 | 01-06T04:00
            from: 22:00, to: 24:00                                          | 01-05T12:00 | 01-05T22:00 | 01-06T00:00
            from: 22:00, to: 00:00                                          | 01-05T12:00 | 01-05T22:00 | 01-06T00:00
            days: [Sat], from: 00:00, to: 24:00                             | 01-01T00:00 | 01-05T00:00 | 01-06T00:00
            days: [Sun], from: 00:00, to: 02:00                             | 01-01T00:00 | 01-06T00:00 | 01-06T02:00
            days: [saturday], from: 22:00, to: 04:00                        | 01-06T12:00 | 01-12T22:00 | 01-13T04:00
            days: [SAT], from: 06:00, to: 06:00                             | 01-01T00:00 | 01-05T06:00 | 01-06T06:00
            days: [Mon-Fri], from: 09:00, to: 17:00                         | 01-04T18:00 | 01-07T09:00 | 01-07T17:00
            days: [Fri - Mon], from: 09:00, to: 17:00                       | 01-05T18:00 | 01-06T09:00 | 01-06T17:00
            days: [Tues, Thurs], from: 09:00, to: 17:00                     | 01-01T18:00 | 01-03T09:00 | 01-03T17:00
            days: [Sat], from: 00:30, to: 02:00, timeZone: Europe/Oslo      | 01-01T00:00 | 01-04T23:30 | 01-05T01:00
            days: [Sat], from: 00:30, to: 02:00, timeZone: Europe/Oslo      | 07-01T00:00 | 07-05T22:30 | 07-06T00:00
            days: [Sat], from: 22:00, to: 02:00, timeZone: America/New_York | 01-01T00:00 | 01-06T03:00 | 01-06T07:00
            from: 01:00, to: 02:00, timeZone: +05:30                        | 01-05T00:00 | 01-05T19:30 | 01-05T20:30
            from: 01:00, to: 04:00, timeZone: Europe/Oslo                   | 03-30T12:00 | 03-31T00:00 | 03-31T02:00
            from: 01:00, to: 04:00, timeZone: Europe/Oslo                   | 10-26T12:00 | 10-26T23:00 | 10-27T03:00
            from: 02:30, to: 03:00, timeZone: Europe/Oslo                   | 03-30T12:00 | 04-01T00:30 | 04-01T01:00
            """)
    void itOpensAndClosesOnTime(String fields, String after, String opens, String closes) {
        Window window = window(fields);
        assertEquals(utc(opens), window.next(utc(after)));
        assertEquals(
                List.of(false, true, true, false),
                List.of(
                        window.isOpenAt(utc(opens).minusSeconds(1)),
                        window.isOpenAt(utc(opens)),
                        window.isOpenAt(utc(closes).minusSeconds(1)),
                        window.isOpenAt(utc(closes))));
    }

    private static Instant utc(String time) {
        return Instant.parse("2030-" + time + ":00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [{from: 25:00, to: 04:00}]                        | write a time of day like 22:30
            [{from: 10pm, to: 04:00}]                         | write a time of day like 22:30
            [{from: 2200, to: 04:00}]                         | write a time of day like 22:30
            [{from: 22:60, to: 04:00}]                        | write a time of day like 22:30
            [{from: 24:00, to: 04:00}]                        | write 00:00
            [{from: 22:00}]                                   | to
            [{from: 22:00, to: 04:00, days: [Sa]}]            | write a day like Sat
            [{from: 22:00, to: 04:00, days: [Mon-]}]          | write a day like Sat
            [{from: 22:00, to: 04:00, days: [6]}]             | write a day like Sat
            [{from: 22:00, to: 04:00, days: Sat}]             | must be a list
            [{from: 22:00, to: 04:00, days: []}]              | names no day
            [{from: 22:00, to: 04:00, timeZone: Oslo}]        | write a zone like Europe/Oslo
            [{from: 22:00, to: 04:00, timezone: Europe/Oslo}] | timeZone
            {from: 22:00, to: 04:00}                          | must be a list
            [22:00-04:00]                                     | maintenanceWindows[0]
            """)
    void aMistakeIsNamedAndFreezesTheFleet(String windows, String words) {
        DesiredState state = read(windows);
        Repo.assertOneProblem(state, "fleet.yaml:6:", words);
        Repo.assertHosts(state, Set.of(), Set.of("n1", "n2"));
    }

    @Test
    void aFleetThatDoesNotParseOpensNoWindow() {
        Repo.assertHosts(read("[{from: 22:00, to: "), Set.of(), Set.of("n1", "n2"));
    }
}
