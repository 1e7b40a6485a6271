package ingot.importer;

import ingot.fleet.BmcAddress;
import ingot.fleet.Ipv4;
import ingot.fleet.Mac;
import ingot.fleet.SourceLocation;
import ingot.importer.CsvTable.Row;
import ingot.importer.Remarks.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a host from each row of a table. Racker's nodes.csv and EKS Anywhere's hardware.csv are such tables too. */
final class Spreadsheet {
    private static final Pattern NOTHING = Pattern.compile("(?i)n/a|#n/a|-|\u2013|\u2014|none|null|tbd|\\?");
    private static final Pattern ROUNDED = Pattern.compile("\\d[.,]\\d+E\\+?\\d+|\\dE\\+\\d+");

    private final String file;
    private final CsvTable table;
    private final Remarks remarks;
    private final Map<Column, Integer> columns = new EnumMap<>(Column.class);

    private Spreadsheet(String file, CsvTable table, Remarks remarks) {
        this.file = file;
        this.table = table;
        this.remarks = remarks;
    }

    static List<ImportedHost> read(String file, CsvTable table, Remarks remarks) {
        Spreadsheet sheet = new Spreadsheet(file, table, remarks);
        if (table.brokenAt() > 0) {
            remarks.add(
                    Kind.LEFT_OUT,
                    file + ":" + table.brokenAt(),
                    "the quotes don't pair up, so no row of this file is read; put a cell with a quote in quotes, and double that quote");
            return List.of();
        }
        return sheet.chooseColumns() ? sheet.hosts() : List.of();
    }

    private boolean chooseColumns() {
        Row headings = table.headings();
        boolean clear = true;
        for (Column column : Column.values()) {
            int best = headings.cells().stream().mapToInt(column::fit).max().orElse(0);
            List<Integer> candidates = IntStream.range(0, headings.width())
                    .filter(index -> best > 0 && column.fit(headings.text(index)) == best)
                    .boxed()
                    .toList();
            if (candidates.size() == 1) columns.put(column, candidates.get(0));
            if (candidates.size() > 1) {
                clear = false;
                remarks.add(
                        Kind.LEFT_OUT,
                        file + ":" + headings.line(),
                        "the columns %s could each be the %s; rename or remove all but one"
                                .formatted(
                                        candidates.stream().map(this::heading).collect(Collectors.joining(" and ")),
                                        column.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
            }
        }
        return clear;
    }

    private String heading(int index) {
        String heading = table.headings().text(index);
        return heading.isEmpty() ? "number " + (index + 1) : "'" + heading + "'";
    }

    private List<ImportedHost> hosts() {
        List<ImportedHost> hosts = new ArrayList<>();
        int width = table.headings().cells().size();
        for (Row row : table.rows()) {
            if (row.cells().equals(table.headings().cells())) continue;
            SourceLocation place = new SourceLocation(file, row.line());
            if (row.text(0).startsWith("#")
                    && (columns.containsValue(0) || !row.text(0).matches("#\\h*\\d+"))) {
                remarks.add(Kind.DROPPED, place.toString(), "a row that is commented out");
            } else if (columns.keySet().stream()
                    .noneMatch(
                            column -> column.identifies() && !cell(row, column).isEmpty())) {
                remarks.add(Kind.DROPPED, place.toString(), "a row with neither a BMC nor a MAC");
            } else if (row.width() > width) {
                remarks.add(
                        Kind.LEFT_OUT,
                        place.toString(),
                        "the row has more cells than there are headings; put a cell that contains the separator in quotes");
            } else if (cell(row, Column.PASSWORD).contains("\n")) {
                // Two stray quotes make one cell of all the rows between them.
                remarks.add(
                        Kind.LEFT_OUT,
                        place.toString(),
                        "the password runs over several lines, and may have swallowed rows; check its quotes");
            } else {
                ImportedHost host = host(row, place);
                if (host == null) continue;
                if (row.cells().size() < table.headings().width())
                    host.note("the host's row has fewer cells than there are headings; check that none has slipped");
                hosts.add(host);
            }
        }
        if (table.rows().isEmpty()) remarks.add(Kind.LEFT_OUT, file, "there are headings, but no rows");
        List<String> unused = IntStream.range(0, width)
                .filter(index -> !columns.containsValue(index))
                .filter(index ->
                        table.rows().stream().anyMatch(row -> !row.text(index).isEmpty()))
                .mapToObj(this::heading)
                .toList();
        if (!unused.isEmpty())
            remarks.add(
                    Kind.DROPPED,
                    file,
                    (unused.size() == 1 ? "the column " : "the columns ") + String.join(", ", unused));
        return hosts;
    }

    private @Nullable ImportedHost host(Row row, SourceLocation place) {
        String name = cell(row, Column.NAME);
        ImportedHost host = ImportedHost.named(name.isEmpty() ? madeUpName(row) : name, place, remarks);
        if (host == null) return null;
        if (name.isEmpty()) host.note("the host has no name, and is named after its MAC or its BMC");
        bmc(row, host);
        String password = row.raw(columns.getOrDefault(Column.PASSWORD, -1));
        host.login(cell(row, Column.USERNAME), password);
        if (ROUNDED.matcher(password).matches())
            host.note("the password looks like a number that the spreadsheet has rounded; check it");
        setCode(host, "bootMac", cell(row, Column.BOOT_MAC));
        if (!Column.word(cell(row, Column.SECURE_BOOT)).matches("|0|n|no|off|false|disabled"))
            Metal3Fields.secureBoot(host);
        Metal3Fields.bootMode(cell(row, Column.BOOT_MODE), host);
        Metal3Fields.architecture(cell(row, Column.ARCHITECTURE), host);
        host.set("rack", cell(row, Column.RACK).replaceAll("\\h+", "-"));
        setCode(host, "systemSerial", cell(row, Column.SERIAL));
        setCode(host, "rootDisk.serial", cell(row, Column.DISK_SERIAL));
        host.set(
                "rootDisk.deviceName",
                cell(row, Column.DISK).replaceFirst("^(?=([sv]d[a-z]+|nvme\\d+n\\d+)$)", "/dev/"));

        String[] address = cell(row, Column.ADDRESS).split("/", 2);
        host.set("address", address[0]);
        Subnet.attach(
                host,
                address.length > 1 ? address[1] : cell(row, Column.NETMASK).replaceFirst("^(\\d+)[.,]0+$", "$1"),
                cell(row, Column.GATEWAY),
                Pattern.compile("[|,;\\s]+")
                        .splitAsStream(cell(row, Column.DNS))
                        .filter(server -> !server.isEmpty())
                        .toList());
        features(row, host);
        return host;
    }

    private void features(Row row, ImportedHost host) {
        for (int index = 0; index < table.headings().width(); index++) {
            String text = row.text(index);
            if (NOTHING.matcher(text).matches()) continue;
            for (Feature feature : Feature.values()) {
                if (feature.isColumn(table.headings().text(index)) && feature.isAskedBy(text))
                    host.unmet.add("by the column " + heading(index) + ", " + feature.remark);
            }
        }
    }

    /**
     * Returns a name made from a MAC or the BMC's address. The name does not depend on the row's position, so that a
     * longer file gives the same hosts the same names.
     */
    private String madeUpName(Row row) {
        String address = cell(row, Column.BMC_ADDRESS);
        return Stream.of(Column.BOOT_MAC, Column.BMC_MAC)
                .flatMap(column -> Mac.parse(cell(row, column)).stream())
                .map(mac -> "node-" + mac.text().replace(":", ""))
                .findFirst()
                .orElse(Ipv4.isAddress(address) ? "node-" + address.replace('.', '-') : "");
    }

    private void bmc(Row row, ImportedHost host) {
        setCode(host, "bmc.mac", cell(row, Column.BMC_MAC));
        String address = cell(row, Column.BMC_ADDRESS)
                .replaceFirst("(?i)^https://", "redfish://")
                .replaceFirst("(?i)^http://", "redfish+http://");
        String protocol = cell(row, Column.BMC_PROTOCOL);
        boolean bare = !address.contains("://");
        if (bare
                && Column.saysRedfish(
                        protocol.isEmpty()
                                ? table.headings().text(columns.getOrDefault(Column.BMC_ADDRESS, -1))
                                : protocol)
                && !address.isEmpty()
                && !ImportedHost.isPlaceholder(address)) {
            address = "redfish://" + (address.matches("[^\\[]*:.*:.*") ? "[" + address + "]" : address);
        }
        host.set("bmc.address", address);
        if (!(host.spec.get("bmc.address") instanceof BmcAddress parsed)) return;
        if (bare && parsed.protocol() == BmcAddress.Protocol.IPMI && !protocol.matches("(?i)ipmi.*"))
            host.note("the BMC is taken to speak IPMI; for Redfish, begin bmc.address with redfish://");
        if (host.spec.remove("bmc.mac") != null)
            host.dropped(
                    "the BMC's MAC, since the BMC has an address; set bmc.mac if ingot's DHCP is to hand that out");
    }

    /** Sets a field such as a serial, unless the spreadsheet has taken the value for a number and rounded it. */
    private static void setCode(ImportedHost host, String path, String text) {
        if (ROUNDED.matcher(text).matches())
            host.missing(
                    path, "was rounded as a number by the spreadsheet; format the column as text, and enter it again");
        else host.set(path, text);
    }

    private String cell(Row row, Column column) {
        String text = row.text(columns.getOrDefault(column, -1));
        return NOTHING.matcher(text).matches() ? "" : text;
    }
}
