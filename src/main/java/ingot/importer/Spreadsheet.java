package ingot.importer;

import ingot.fleet.Host;
import ingot.fleet.Mac;
import ingot.fleet.SourceLocation;
import ingot.importer.CsvTable.Row;
import ingot.importer.Remarks.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a host from each row of a table. NetBox, Racker, EKS Anywhere, Omnia and Cray CSM write such tables too. */
final class Spreadsheet {
    private static final Pattern ROUNDED = Pattern.compile("\\d[.,]\\d+E\\+?\\d+|\\dE\\+\\d+");

    /** The statuses of a machine that is not in use. To be safe, a status that is not understood says that it is. */
    private static final Pattern IDLE =
            Pattern.compile("|planned|inventory|new|ready|available|spare|free|unused|blank|0|n|no|false");

    private final String file;
    private final CsvTable table;
    private final Remarks remarks;
    private final TableColumns columns;
    private final Set<Mac> bmcMacs;

    private Spreadsheet(String file, CsvTable table, TableColumns columns, Remarks remarks) {
        this.file = file;
        this.table = table;
        this.columns = columns;
        this.remarks = remarks;
        this.bmcMacs = table.rows().stream()
                .flatMap(row -> Mac.parse(columns.cell(row, Column.BMC_MAC)).stream())
                .collect(Collectors.toSet());
    }

    static List<ImportedHost> read(String file, CsvTable table, Remarks remarks) {
        if (table.brokenAt() > 0) {
            remarks.add(
                    Kind.LEFT_OUT,
                    file + ":" + table.brokenAt(),
                    "the quotes don't pair up, so no row of this file is read; put a cell with a quote in quotes, and double that quote");
            return List.of();
        }
        // NetBox's export of interfaces has a name and a MAC in each row too, and some of those MACs are BMCs'.
        if (table.headings().cells().stream().map(Column::word).toList().containsAll(List.of("device", "enabled"))) {
            remarks.add(Kind.LEFT_OUT, file, "the table lists ports and not machines; from NetBox, export the devices");
            return List.of();
        }
        TableColumns columns = TableColumns.choose(file, table, remarks);
        return columns == null ? List.of() : new Spreadsheet(file, table, columns, remarks).hosts();
    }

    private List<ImportedHost> hosts() {
        List<ImportedHost> hosts = new ArrayList<>();
        int width = table.headings().cells().size();
        for (Row row : table.rows()) {
            SourceLocation place = new SourceLocation(file, row.line());
            if (row.text(0).startsWith("#")
                    && (columns.isChosen(0) || !row.text(0).matches("#\\h*\\d+"))) {
                remarks.add(Kind.DROPPED, place.toString(), "a row that is commented out");
            } else if (Arrays.stream(Column.values())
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
        columns.reportLeftOver();
        if (Column.word(headingOf(Column.BMC_ADDRESS)).equals("oobip"))
            remarks.add(Kind.NOTE, file, "each device with an OOB IP became a host; remove switches and power strips");
        return hosts;
    }

    private @Nullable ImportedHost host(Row row, SourceLocation place) {
        ImportedHost host = ImportedHost.namedOrAfter(
                cell(row, Column.NAME),
                List.of(cell(row, Column.BOOT_MAC), cell(row, Column.BMC_MAC)),
                bmcAddress(row),
                place,
                remarks);
        if (host == null) return null;
        bmc(row, host);
        String password = row.raw(columns.index(Column.PASSWORD));
        host.login(cell(row, Column.USERNAME), password);
        if (ROUNDED.matcher(password).matches())
            host.note("the password looks like a number that the spreadsheet has rounded; check it");
        bootMac(row, host);
        if (!Column.word(cell(row, Column.SECURE_BOOT)).matches("|0|n|no|off|false|disabled"))
            Metal3Fields.secureBoot(host);
        Metal3Fields.bootMode(cell(row, Column.BOOT_MODE), host);
        Metal3Fields.architecture(cell(row, Column.ARCHITECTURE), host);
        String group = cell(row, Column.FUNCTIONAL_GROUP);
        if (!group.isEmpty()) host.dropped("the functional group, but for its architecture");
        if (Column.word(group).contains("aarch64")) host.set("architecture", "aarch64");
        // NetBox writes a rack's facility id in brackets after its name.
        host.set("rack", cell(row, Column.RACK).replaceFirst(" \\(.*\\)$", "").replaceAll("\\h+", "-"));
        setCode(host, "systemSerial", cell(row, Column.SERIAL));
        setCode(host, "rootDisk.serial", cell(row, Column.DISK_SERIAL));
        host.set(
                "rootDisk.deviceName",
                cell(row, Column.DISK).replaceFirst("^(?=([sv]d[a-z]+|nvme\\d+n\\d+)$)", "/dev/"));
        network(row, host);
        features(row, host);
        for (int index : columns.where(columns::isStatus)) {
            if (!IDLE.matcher(Column.word(TableColumns.cell(row, index))).matches())
                host.state(
                        Host.State.ADOPTED,
                        "by the column " + columns.heading(index)
                                + " the host may be in use; if it is blank, remove the state before the first push");
        }
        return host;
    }

    private void bootMac(Row row, ImportedHost host) {
        String text = cell(row, Column.BOOT_MAC);
        if (Mac.parse(text).filter(bmcMacs::contains).isPresent()) {
            host.missing("bootMac", "is a BMC's MAC too; correct one of the two columns");
            return;
        }
        setCode(host, "bootMac", text);
        if (host.has("bootMac") && columns.index(Column.BMC_ADDRESS) < 0 && columns.index(Column.BMC_MAC) < 0)
            host.note("the table names no BMC; if it lists BMCs, head its columns BMC MAC and BMC IP");
    }

    private void network(Row row, ImportedHost host) {
        String[] address = cell(row, Column.ADDRESS).split("/", 2);
        host.set("address", address[0]);
        List<String> dns = Pattern.compile("[|,;\\s]+")
                .splitAsStream(cell(row, Column.DNS))
                .filter(server -> !server.isEmpty())
                .toList();
        Subnet.attach(
                host,
                address.length > 1 ? address[1] : cell(row, Column.NETMASK).replaceFirst("^(\\d+)[.,]0+$", "$1"),
                cell(row, Column.GATEWAY),
                dns);
        Subnet subnet = host.subnet;
        if (!cell(row, Column.GATEWAY).isEmpty() && (subnet == null || subnet.gateway() == null))
            host.unused("the gateway, which needs an address with a netmask, and must lie in that network");
        if (!dns.isEmpty() && (subnet == null || !subnet.dns().equals(dns)))
            host.unused("name servers, which need an address with a netmask, and must be IPv4 addresses");
    }

    private void features(Row row, ImportedHost host) {
        for (int index = 0; index < table.headings().width(); index++) {
            for (Feature feature : Feature.values()) {
                if (feature.isColumn(table.headings().text(index)) && feature.isAskedBy(TableColumns.cell(row, index)))
                    host.unmet.add("by the column " + columns.heading(index) + ", " + feature.remark);
            }
        }
    }

    /** Returns the BMC's address, without the prefix length that NetBox adds to every address. */
    private String bmcAddress(Row row) {
        return cell(row, Column.BMC_ADDRESS).replaceFirst("^([\\p{XDigit}:.]+)/\\d{1,3}$", "$1");
    }

    private void bmc(Row row, ImportedHost host) {
        setCode(host, "bmc.mac", cell(row, Column.BMC_MAC));
        String address = BmcAddresses.withOurScheme(bmcAddress(row));
        String protocol = cell(row, Column.BMC_PROTOCOL);
        if (address.contains("://")) {
            host.set("bmc.address", address);
        } else if (Column.saysRedfish(protocol.isEmpty() ? headingOf(Column.BMC_ADDRESS) : protocol)) {
            BmcAddresses.redfish(host, address, "", "");
        } else {
            host.set("bmc.address", address);
            if (!protocol.matches("(?i)ipmi.*")) BmcAddresses.noteAssumedIpmi(host);
        }
    }

    /** Sets a field such as a serial, unless the spreadsheet has taken the value for a number and rounded it. */
    private static void setCode(ImportedHost host, String path, String text) {
        if (ROUNDED.matcher(text).matches())
            host.missing(
                    path, "was rounded as a number by the spreadsheet; format the column as text, and enter it again");
        else host.set(path, text);
    }

    private String cell(Row row, Column column) {
        return columns.cell(row, column);
    }

    private String headingOf(Column column) {
        return table.headings().text(columns.index(column));
    }
}
