package ingot.bmc.ipmi;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Names the sensor types and event states of IPMI 2.0, tables 42-2 and 42-3. Each row gives a code, a name, and then
 * the states from offset 0 on. {@code !} marks a critical state and {@code ?} a warning.
 */
final class SelWords {
    record State(String words, String severity) {}

    private static final Map<Integer, List<String>> GENERIC = table("""
            01|Threshold|?fell below the warning limit|?rose to the lower warning limit|!fell below the critical limit\
            |!rose to the lower critical limit|!fell below the fatal limit|!rose to the lower fatal limit\
            |?fell to the upper warning limit|?rose above the warning limit|!fell to the upper critical limit\
            |!rose above the critical limit|!fell to the upper fatal limit|!rose above the fatal limit
            02|Usage|idle|active|busy
            03|State|not asserted|asserted
            04|Prediction|no failure predicted|?failure predicted
            05|Limit|within its limit|?limit exceeded
            06|Performance|performance met|?performance lags
            07|Severity|back to normal|?became degraded|!became critical|!became unrecoverable|?improved to degraded\
            |!improved to critical|!unrecoverable|to be watched|for information
            08|Presence|absent|present
            09|Enablement|disabled|enabled
            0a|Availability|running|in test|powered off|on line|off line|off duty|?degraded|saving power\
            |!install error
            0b|Redundancy|fully redundant|!redundancy lost|?redundancy degraded|?no longer redundant\
            |?sufficient but not redundant|!insufficient resources|?redundancy reduced|?redundancy partly regained
            0c|Device power|D0|D1|D2|D3
            """);

    private static final Map<Integer, List<String>> SENSORS = table("""
            01|Temperature
            02|Voltage
            03|Current
            04|Fan
            05|Physical security|?chassis opened|?drive bay opened|?card area opened|?processor area opened\
            |?network cable unplugged|?unauthorised docking|?fan area opened
            06|Platform security|?secure mode violated|?wrong user password|?wrong setup password\
            |?wrong network boot password|?wrong pre-boot password|?wrong out-of-band password
            07|Processor|!internal error|!thermal trip|!self-test failed|!hung in POST|!failed to start\
            |!configuration error|!uncorrectable error|present|?disabled|terminator present|?throttled\
            |!uncorrectable machine check|?correctable machine check
            08|Power supply|present|!failed|?failure predicted|!input lost|!input lost or out of range\
            |?input out of range|!configuration error|on standby
            09|Power unit|powered off|power cycled|!240 VA power down|?interlock power down|!mains power lost\
            |!soft power control failed|!failed|?failure predicted
            0a|Cooling device
            0b|Other sensor
            0c|Memory|?correctable ECC error|!uncorrectable ECC error|!parity error|!scrub failed|?disabled\
            |?correctable error logging limit reached|present|!configuration error|spare|?throttled|!overheated
            0d|Drive slot|drive present|!drive fault|?failure predicted|hot spare|consistency check running\
            |!in a critical array|!in a failed array|?rebuilding|!rebuild aborted
            0e|POST memory resize
            0f|System firmware|!POST error|!hung|progress
            10|Event log|?correctable memory error logging disabled|?logging of an event type disabled|cleared\
            |?all logging disabled|?full|?almost full|?correctable machine check logging disabled
            11|Watchdog|?BIOS watchdog reset|?OS watchdog reset|?OS watchdog shutdown|?OS watchdog power down\
            |?OS watchdog power cycle|?OS watchdog NMI|?OS watchdog expired|?OS watchdog early warning
            12|System event|reconfigured|vendor boot event|!unknown hardware failure|auxiliary log entry\
            |event filter action|clock synchronised
            13|Critical interrupt|!front panel NMI|!bus timeout|!I/O channel check|!software NMI|!PCI parity error\
            |!PCI system error|!EISA timeout|?correctable bus error|!uncorrectable bus error|!fatal NMI\
            |!fatal bus error|?bus degraded
            14|Button|power button pressed|sleep button pressed|reset button pressed|latch open|service requested
            15|Board
            16|Microcontroller
            17|Add-in card
            18|Chassis
            19|Chipset|!soft power control failed|!thermal trip
            1a|Other part
            1b|Cable|connected|!wrongly connected
            1c|Terminator
            1d|System boot|by power up|by hard reset|by warm reset|network boot requested|into diagnostics\
            |hard reset by the OS|warm reset by the OS|restart
            1e|Boot error|!no bootable media|?unbootable disk left in the drive|!no PXE server found\
            |!invalid boot sector|?timed out waiting for a choice
            1f|OS boot|booted from A:|booted from disk|booted from the network|diagnostics booted|booted from CD\
            |booted from ROM|booted|installation started|installation finished|?installation aborted\
            |!installation failed
            20|OS stop|!crashed while loading|!crashed|stopped|shut down|shut down by an event filter\
            |?agent not responding
            21|Slot|!fault|identifying|device installed|ready for a device|ready for removal|powered off\
            |removal requested|interlock|?disabled|holds a spare
            22|Power state|on (S0)|asleep (S1)|asleep (S2)|suspended (S3)|hibernating (S4)|off (S5)|off (S4 or S5)\
            |unplugged (G3)|asleep|asleep (G1)|forced off (S5)|on|off||unknown
            23|Watchdog|?expired|?hard reset|?power down|?power cycle|||||?interrupt
            24|Platform alert|page sent|LAN alert sent|event trap sent|SNMP trap sent
            25|Presence|present|absent|disabled
            26|Monitor chip
            27|Network|?heartbeat lost|heartbeat
            28|Management|?sensor degraded|?controller degraded|?controller off line|?controller unavailable\
            |!sensor failed|!part failed
            29|Battery|?low|!failed|present
            2a|Session audit|logged in|logged out|?wrong user name or password|?account disabled by wrong passwords
            2b|Version change|hardware changed|firmware changed|!hardware incompatible|!firmware incompatible\
            |!hardware version invalid|!firmware version invalid|hardware updated|firmware updated
            2c|Part state|not installed|inactive|activation requested|activating|active|deactivation requested\
            |deactivating|?communication lost
            """);

    private SelWords() {}

    static String sensor(int sensorType) {
        return cell(SENSORS, sensorType, 1).orElse("Sensor type 0x%02x".formatted(sensorType));
    }

    static Optional<State> specific(int sensorType, int offset) {
        return cell(SENSORS, sensorType, 2 + offset).map(SelWords::state);
    }

    static Optional<State> generic(int eventType, int offset) {
        return cell(GENERIC, eventType, 2 + offset).map(SelWords::state);
    }

    private static State state(String cell) {
        return switch (cell.charAt(0)) {
            case '!' -> new State(cell.substring(1), "Critical");
            case '?' -> new State(cell.substring(1), "Warning");
            default -> new State(cell, "OK");
        };
    }

    private static Optional<String> cell(Map<Integer, List<String>> table, int code, int column) {
        return table.getOrDefault(code, List.of()).stream()
                .skip(column)
                .findFirst()
                .filter(cell -> !cell.isEmpty());
    }

    private static Map<Integer, List<String>> table(String text) {
        return text.lines()
                .map(line -> List.of(line.split("\\|", -1)))
                .collect(Collectors.toUnmodifiableMap(row -> Integer.parseInt(row.get(0), 16), row -> row));
    }
}
