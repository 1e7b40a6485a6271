package ingot.status.file;

import static java.util.Objects.requireNonNullElse;

import ingot.fleet.BmcAddress;
import ingot.fleet.source.SourceFile;
import ingot.status.Text;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.discovered.FoundBmc;
import ingot.status.discovered.Inspection;
import ingot.status.host.Hardware;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes and reads the folder {@code status/discovered}, which has a signed file for each machine, and a page. */
public final class DiscoveredFiles {
    public static final String FOLDER = "status/discovered/";
    public static final String PAGE = FOLDER + "README.md";
    public static final List<String> HEADINGS = List.of("ID", "Serial", "Model", "BMC", "What was seen", "What to do");

    /**
     * Starts the id of a BMC whose address no Host has, but which shows a declared machine. Its file keeps the next
     * daemon from logging in again, and is listed nowhere.
     */
    public static final String DECLARED = "declared/";

    private static final Pattern PATH = Pattern.compile(FOLDER + "((?:" + DECLARED + ")?[0-9a-z-]{1,40})\\.yaml");
    private static final int ROWS_SHOWN = 200;

    record Metadata(String name, int formatVersion) {}

    record Status(
            String message,
            String remedy,
            @Nullable Hardware hardware,
            @Nullable FoundBmc bmc,
            @Nullable Inspection networkBoot) {}

    record Document(
            String apiVersion,
            String kind,
            Metadata metadata,
            @Nullable Status status) {}

    private DiscoveredFiles() {}

    public static String path(String id) {
        return FOLDER + id + ".yaml";
    }

    /** Whether ingot may have written that file, and so may delete it. */
    public static boolean isOwn(String path) {
        return path.equals(PAGE) || PATH.matcher(path).matches();
    }

    public static String render(String id, DiscoveredMachine machine, RecordSignature signature) {
        boolean declared = id.startsWith(DECLARED);
        var status = new Status(
                declared ? "The BMC shows a machine that is declared with another BMC address." : machine.message(),
                declared ? "If it is another machine, correct the Host that has its MAC." : machine.remedy(id),
                machine.hardware(),
                machine.bmc(),
                machine.networkBoot());
        return signature.sign(StatusYaml.write(
                new Document("ingot/v1", "DiscoveredMachine", new Metadata(id, HostFile.FORMAT), status)));
    }

    /** Returns the machines by their ids. A file that fails its signature check or can't be read is left out. */
    public static SortedMap<String, DiscoveredMachine> read(
            SortedMap<String, SourceFile> files, RecordSignature signature) {
        SortedMap<String, DiscoveredMachine> machines = new TreeMap<>();
        StatusFiles.below(FOLDER, files).forEach((path, file) -> {
            Matcher id = PATH.matcher(path);
            if (!id.matches()) return;
            String text = HostFile.textOf(file);
            Document document = signature.verifies(text) ? StatusYaml.read(text, Document.class) : null;
            Status status = document == null ? null : document.status();
            if (status != null && status.hardware() != null)
                machines.put(id.group(1), new DiscoveredMachine(status.hardware(), status.bmc(), status.networkBoot()));
        });
        return machines;
    }

    /** Leaves out the machines that are {@link #DECLARED}. */
    public static SortedMap<String, DiscoveredMachine> listed(SortedMap<String, DiscoveredMachine> all) {
        SortedMap<String, DiscoveredMachine> machines = new TreeMap<>(all);
        machines.keySet().removeIf(id -> id.startsWith(DECLARED));
        return machines;
    }

    /** Returns the cells under {@link #HEADINGS}. They are other people's text, and are yet to be escaped. */
    public static List<String> cells(String id, DiscoveredMachine machine) {
        BmcAddress bmc = machine.bmcAddress();
        return List.of(
                id,
                requireNonNullElse(machine.hardware().serial(), "-"),
                requireNonNullElse(machine.hardware().model(), "-"),
                bmc == null ? "-" : bmc.written(),
                machine.message(),
                machine.remedy(id));
    }

    /** Returns the page. {@code obstacles} say what keeps discovery from finding more. */
    public static String page(SortedMap<String, DiscoveredMachine> all, List<String> obstacles) {
        SortedMap<String, DiscoveredMachine> machines = listed(all);
        StringBuilder page = new StringBuilder("# Discovered machines\n\n");
        page.append("ingot has found " + Text.count(machines.size(), "machine") + " that no Host declares.\n");
        obstacles.forEach(
                obstacle -> page.append('\n').append(Text.markdown(obstacle)).append('\n'));
        if (!machines.isEmpty())
            page.append("\n| " + String.join(" | ", HEADINGS) + " |\n" + "|---".repeat(HEADINGS.size()) + "|\n");
        machines.entrySet().stream()
                .sorted(Comparator.comparing(machine -> machine.getValue().complete()))
                .limit(ROWS_SHOWN)
                .forEach(row ->
                        StatusPage.row(page, cells(row.getKey(), row.getValue()).toArray(String[]::new)));
        if (machines.size() > ROWS_SHOWN) page.append("\n`ingot accept` lists the others too.\n");
        return page.toString();
    }
}
