package ingot.importer;

import ingot.importer.CsvTable.Row;
import ingot.importer.Remarks.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Collects the devices that NetBox's API has returned, and reads them as a table. That gives custom fields, in which
 * people keep MACs and logins, the same meanings as the columns of an export.
 */
final class NetBoxDevices {
    private static final List<String> FIELDS =
            List.of("name", "status", "rack", "serial", "oob_ip", "primary_ip4", "primary_ip6");

    private final List<YamlWalker> devices = new ArrayList<>();
    private int announced;

    static boolean isDevice(YamlWalker document) {
        return document.at("device_type", "model").present();
    }

    static boolean isPage(YamlWalker document) {
        return document.at("results").items().stream().anyMatch(NetBoxDevices::isDevice);
    }

    void addDevice(YamlWalker device) {
        devices.add(device);
    }

    void addPage(YamlWalker page) {
        devices.addAll(page.at("results").items());
        if (page.text("count").matches("\\d{1,9}"))
            announced = Math.max(announced, Integer.parseInt(page.text("count")));
    }

    List<ImportedHost> hosts(Remarks remarks) {
        if (devices.size() < announced)
            remarks.add(
                    Kind.LEFT_OUT,
                    devices.get(0).place().file(),
                    "only %d of NetBox's %d devices are here; give the further pages too"
                            .formatted(devices.size(), announced));
        List<ImportedHost> hosts = new ArrayList<>();
        devices.stream()
                .collect(
                        Collectors.groupingBy(device -> device.place().file(), LinkedHashMap::new, Collectors.toList()))
                .forEach((file, own) -> hosts.addAll(Spreadsheet.read(file, table(own), remarks)));
        return hosts;
    }

    private static CsvTable table(List<YamlWalker> devices) {
        List<String> custom = devices.stream()
                .flatMap(device -> device.at("custom_fields").keys().stream())
                .distinct()
                .toList();
        List<Row> rows = new ArrayList<>();
        for (YamlWalker device : devices) {
            Stream<String> cells = Stream.concat(
                    FIELDS.stream().map(field -> cell(device, field)),
                    custom.stream().map(field -> cell(device.at("custom_fields"), field)));
            rows.add(new Row(device.place().line(), cells.toList()));
        }
        List<String> headings = Stream.concat(FIELDS.stream(), custom.stream().map(YamlWalker::shown))
                .toList();
        return new CsvTable(new Row(1, headings), rows, 0);
    }

    /** Returns a field's text, untrimmed since it may be a password. A reference gives the text that names it. */
    private static String cell(YamlWalker owner, String field) {
        YamlWalker value = owner.at(field);
        return Stream.of(
                        owner.password(field),
                        value.text("address"),
                        value.text("mac_address"),
                        value.text("value"),
                        value.text("name"))
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
    }
}
