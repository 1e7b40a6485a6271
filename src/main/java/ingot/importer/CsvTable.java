package ingot.importer;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * The headings of a CSV file, and the rows below them that are not blank and do not repeat them.
 *
 * @param brokenAt the line of a row whose quotes don't pair up, or 0 if there is none
 */
record CsvTable(Row headings, List<Row> rows, int brokenAt) {
    private static final int MAX_TITLE_ROWS = 30;

    record Row(int line, List<String> cells) {
        /** Returns a cell without the white space around it, which in spreadsheets often includes no-break spaces. */
        String text(int column) {
            return raw(column).replaceAll("^[\\h\\v]+|(?<![\\h\\v])[\\h\\v]++$", "");
        }

        String raw(int column) {
            return column < 0 || column >= cells.size() ? "" : cells.get(column);
        }

        /** Returns the number of cells, up to the last one that is filled. */
        int width() {
            int width = cells.size();
            while (width > 0 && text(width - 1).isEmpty()) width--;
            return width;
        }

        /** Returns how many known columns this row names, or 0 if it can't be the row of headings. */
        private int known() {
            List<Column> named = Arrays.stream(Column.values())
                    .filter(column -> cells.stream().anyMatch(cell -> column.fit(cell) > 0))
                    .toList();
            return named.size() > 1 && named.stream().anyMatch(Column::identifies) ? named.size() : 0;
        }
    }

    /** Parses text with the separator that gives the most known headings, or returns null if none gives any. */
    static @Nullable CsvTable find(String text) {
        CsvTable best = null;
        for (char separator : new char[] {',', ';', '\t'}) {
            CsvTable table = read(text, separator);
            if (table != null && (best == null || table.headings.known() > best.headings.known())) best = table;
        }
        return best;
    }

    private static @Nullable CsvTable read(String text, char separator) {
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .get();
        Row headings = null;
        List<Row> rows = new ArrayList<>();
        int line = 1;
        try (CSVParser parser = CSVParser.parse(text, format)) {
            int titles = 0;
            for (Iterator<CSVRecord> records = parser.iterator(); records.hasNext(); ) {
                Row row = new Row(line, records.next().toList());
                line = (int) parser.getCurrentLineNumber() + 1;
                if (row.width() == 0) continue;
                if (headings != null) {
                    if (!row.cells().equals(headings.cells())) rows.add(row);
                } else if (row.known() > 0) {
                    headings = row;
                } else if (++titles > MAX_TITLE_ROWS) {
                    return null;
                }
            }
        } catch (IOException | UncheckedIOException e) {
            return headings == null ? null : new CsvTable(headings, List.of(), line);
        }
        return headings == null ? null : new CsvTable(headings, rows, 0);
    }
}
