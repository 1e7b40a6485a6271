package ingot.importer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** An import, and its files as the daemon reads them. */
record Imported(Import.Result result, DesiredState state, String remarks) {
    static final String PASSWORD = "hunter2";

    static Imported of(String... texts) {
        Map<String, SourceFile> inputs = new LinkedHashMap<>();
        for (String text : texts) inputs.put("in" + (inputs.size() + 1), file(text));
        return of(inputs, Map.of(), null);
    }

    static Imported of(Map<String, SourceFile> inputs, Map<String, String> existing, String bmcNetwork) {
        SortedMap<String, SourceFile> files = new TreeMap<>();
        existing.forEach((path, text) -> files.put(path, file(text)));
        Import.Result result = Import.run(inputs, files, bmcNetwork == null ? null : BmcNetwork.parse(bmcNetwork));
        result.files().forEach((path, text) -> files.put(path, file(text)));
        String remarks = String.join("\n", result.remarks().lines());
        assertFalse((remarks + result).contains(PASSWORD), remarks + result);
        DesiredState state = FleetReader.read(files);
        for (Host host : state.hosts().values()) assertFalse(host.takeover() || host.power() == Host.PowerWish.OFF);
        return new Imported(result, state, remarks);
    }

    static SourceFile file(String text) {
        return SourceFiles.of(text.getBytes(UTF_8));
    }

    Host host(String name) {
        assertTrue(state.hosts().containsKey(name), remarks + state.problems());
        return state.hosts().get(name);
    }

    boolean complete() {
        return result.remarks().complete();
    }

    Imported says(String... parts) {
        for (String part : parts) assertTrue(remarks.contains(part), "No '" + part + "' in:\n" + remarks);
        return this;
    }
}
