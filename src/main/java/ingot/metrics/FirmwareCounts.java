package ingot.metrics;

import ingot.fleet.FirmwareSpec.Part;
import ingot.status.Text;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.HostRecord;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The gauge of the fleet's firmware versions. Models and versions are whatever the BMCs say, so both the length of
 * these labels and the number of series are limited.
 */
final class FirmwareCounts {
    private static final int LONGEST = 64;
    private static final int MOST_SERIES = 200;
    private static final String OTHER = "(other)";

    private record Firmware(String model, Part part, String version) {}

    private FirmwareCounts() {}

    static void add(Gauges gauges, List<HostRecord> hosts) {
        Map<Firmware, Integer> all = new HashMap<>();
        for (HostRecord host : hosts) {
            FirmwareVersions versions = host.firmware();
            if (versions == null) continue;
            for (Part part : Part.values()) {
                String version = versions.of(part);
                if (version != null)
                    all.merge(new Firmware(label(host.hardware().model()), part, label(version)), 1, Integer::sum);
            }
        }
        // Ties are broken by the labels, so that the same series are kept from one scrape to the next.
        List<Map.Entry<Firmware, Integer>> commonestFirst = all.entrySet().stream()
                .sorted(Map.Entry.<Firmware, Integer>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey(Comparator.comparing(Firmware::model)
                                .thenComparing(Firmware::part)
                                .thenComparing(Firmware::version))))
                .toList();
        Map<Firmware, Integer> shown = new HashMap<>();
        for (Map.Entry<Firmware, Integer> each : commonestFirst) {
            Firmware own = each.getKey();
            Firmware series = shown.size() < MOST_SERIES ? own : new Firmware(OTHER, own.part(), OTHER);
            shown.merge(series, each.getValue(), Integer::sum);
        }
        var family = gauges.family(
                "ingot_hosts_with_firmware", "Hosts that have that firmware version.", "model", "part", "version");
        shown.forEach((firmware, count) -> family.set(
                count, firmware.model(), firmware.part().name().toLowerCase(Locale.ROOT), firmware.version()));
    }

    private static String label(@Nullable String text) {
        if (text == null) return "";
        // Cutting may split a surrogate pair, whose half is then removed like any other unprintable character.
        return Text.plain(text.substring(0, Math.min(text.length(), LONGEST)));
    }
}
