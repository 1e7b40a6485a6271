package ingot.importer;

import ingot.fleet.Ipv4;
import ingot.fleet.Mac;
import ingot.importer.CsvTable.Row;
import ingot.importer.Remarks.Kind;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the column of a table for each meaning, and reports the columns that are left over. */
final class TableColumns {
    private static final Pattern NOTHING = Pattern.compile("(?i)n/a|#n/a|-|\u2013|\u2014|none|null|tbd|\\?");
    private static final Pattern ADDRESS_WORD = Pattern.compile("(?i)(?<![a-z])(macs?|ips?|ipv[46])(?![a-z])|addr");
    private static final Pattern IPV6 = Pattern.compile("(?=.*::|(.*?:){7})[\\p{XDigit}:.]{3,45}(/\\d+)?");
    private static final Pattern STATUS = Pattern.compile(
            "(device|machine|node|server|host|provision(ing)?)?(status|state)(name)?|deployed|provisioned|inuse");

    private final String file;
    private final CsvTable table;
    private final Remarks remarks;
    private final Map<Column, Integer> chosen = new EnumMap<>(Column.class);

    private TableColumns(String file, CsvTable table, Remarks remarks) {
        this.file = file;
        this.table = table;
        this.remarks = remarks;
    }

    /** Returns the table's columns. If a meaning fits several that differ, this adds a remark and returns null. */
    static @Nullable TableColumns choose(String file, CsvTable table, Remarks remarks) {
        TableColumns columns = new TableColumns(file, table, remarks);
        boolean clear = true;
        for (Column column : Column.values()) clear &= columns.choose(column);
        return clear ? columns : null;
    }

    private boolean choose(Column column) {
        Row headings = table.headings();
        int best = headings.cells().stream().mapToInt(column::fit).max().orElse(0);
        if (best == 0) return true;
        List<Integer> candidates = where(index -> column.fit(headings.text(index)) == best);
        for (int candidate : candidates) {
            if (candidates.stream().allMatch(other -> covers(column, candidate, other))) {
                chosen.put(column, candidate);
                return true;
            }
        }
        remarks.add(
                Kind.LEFT_OUT,
                file + ":" + headings.line(),
                "the columns %s could each be the %s; rename or remove all but one"
                        .formatted(
                                candidates.stream().map(this::heading).collect(Collectors.joining(" and ")),
                                column.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
        return false;
    }

    /**
     * Returns whether one column says all that another has for this meaning. NetBox's "IP Address" repeats its "IPv4
     * Address", or else has an IPv6 address, which a Host can't take.
     */
    private boolean covers(Column column, int one, int other) {
        return table.rows().stream().allMatch(row -> {
            String text = cell(row, other);
            return text.isEmpty()
                    || same(text, cell(row, one))
                    || (column == Column.ADDRESS && IPV6.matcher(text).matches());
        });
    }

    private static boolean same(String one, String other) {
        return one.equals(other)
                || (Mac.parse(one).isPresent() && Mac.parse(one).equals(Mac.parse(other)));
    }

    List<Integer> where(IntPredicate test) {
        return IntStream.range(0, table.headings().cells().size())
                .filter(test)
                .boxed()
                .toList();
    }

    /** Returns the position of the column with that meaning, or -1 if there is none. */
    int index(Column column) {
        return chosen.getOrDefault(column, -1);
    }

    boolean isChosen(int index) {
        return chosen.containsValue(index);
    }

    /** Returns whether a column tells which machines are in use. A table may have several such columns. */
    boolean isStatus(int index) {
        return STATUS.matcher(Column.word(table.headings().text(index))).matches();
    }

    String cell(Row row, Column column) {
        return cell(row, index(column));
    }

    /** Returns the text of a cell, which is empty if the cell only says that there is no value. */
    static String cell(Row row, int index) {
        String text = row.text(index);
        return NOTHING.matcher(text).matches() ? "" : text;
    }

    /** Returns a column's name for a remark. */
    String heading(int index) {
        String heading = table.headings().text(index);
        return heading.isEmpty() ? "number " + (index + 1) : "'" + heading + "'";
    }

    /** Reports the columns that are not read. One with MACs or addresses may be the one that mattered. */
    void reportLeftOver() {
        Map<Boolean, List<Integer>> left = where(index -> !isChosen(index) && !isStatus(index)).stream()
                .filter(index ->
                        table.rows().stream().anyMatch(row -> !row.text(index).isEmpty()))
                .collect(Collectors.partitioningBy(this::losesAddresses));
        report(
                Kind.UNUSED,
                left.getOrDefault(true, List.of()),
                "; use a heading such as BMC address, BMC MAC, Boot MAC or Host IP, or remove what ingot should not read");
        report(Kind.DROPPED, left.getOrDefault(false, List.of()), "");
    }

    private void report(Kind kind, List<Integer> indexes, String remedy) {
        if (indexes.isEmpty()) return;
        String names = indexes.stream().map(this::heading).collect(Collectors.joining(", "));
        remarks.add(kind, file, (indexes.size() == 1 ? "the column " : "the columns ") + names + remedy);
    }

    private boolean losesAddresses(int index) {
        String words = table.headings().text(index).replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", " ");
        boolean byHeading = ADDRESS_WORD.matcher(words).find();
        return table.rows().stream().anyMatch(row -> {
            String text = cell(row, index);
            return !text.isEmpty() && (byHeading || hasAddress(text)) && !isReadElsewhere(row, text);
        });
    }

    private boolean isReadElsewhere(Row row, String text) {
        return Stream.of(Column.BMC_ADDRESS, Column.BMC_MAC, Column.BOOT_MAC, Column.ADDRESS)
                .anyMatch(column -> same(text, cell(row, column)));
    }

    /** Returns whether a cell begins with a MAC or an address. A comment that only mentions one does not. */
    private static boolean hasAddress(String text) {
        String first = text.split("[|,;\\s]", 2)[0];
        return Mac.parse(first).isPresent()
                || IPV6.matcher(first).matches()
                || Ipv4.isAddress(first.replaceFirst("^[\\w+-]+://", "").replaceFirst("[:/].*", ""));
    }
}
