package ingot.bmc.redfish;

import ingot.fleet.BmcAddress;
import ingot.harness.ThirdPartyData;
import ingot.secrets.Credentials;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads the resources recorded from vendors' BMCs, and the values expected of each system. A test that loads any is
 * skipped unless the system property {@code ingot.recordings} is set.
 */
public final class Recordings {
    private Recordings() {}

    public record Row(List<String> columns, List<String> values) {
        public @Nullable String get(String column) {
            String value = values.get(columns.indexOf(column));
            return value.equals("-") ? null : value;
        }

        public List<String> list(String column) {
            return get(column) == null ? List.of() : List.of(get(column).split(",", -1));
        }

        @Override
        public String toString() {
            return get("file") + " " + get("system_path");
        }
    }

    public static List<Row> systems() throws IOException {
        List<List<String>> lines = Files.readAllLines(path("expected.tsv")).stream()
                .map(line -> List.of(line.split("\t", -1)))
                .toList();
        return lines.stream().skip(1).map(line -> new Row(lines.get(0), line)).toList();
    }

    /** Serves a recording on loopback until Vert.x closes. Returns the BMC's address, which has no system path. */
    public static BmcAddress replay(Vertx vertx, String file, Credentials account) throws IOException {
        var fake = new FakeBmc(vertx);
        fake.account = account;
        load(fake, file);
        return fake.address("");
    }

    static void load(FakeBmc fake, String file) throws IOException {
        serve(fake, Files.readString(path(file)));
    }

    /** Makes the BMC serve a recording, such as one that {@code ingot doctor --record-bmc} has saved. */
    static void serve(FakeBmc fake, String recording) {
        fake.tree.clear();
        new JsonObject(recording)
                .forEach(resource -> fake.tree.put(resource.getKey(), (JsonObject) resource.getValue()));
    }

    private static Path path(String file) {
        return ThirdPartyData.folder("redfish").resolve(file);
    }
}
