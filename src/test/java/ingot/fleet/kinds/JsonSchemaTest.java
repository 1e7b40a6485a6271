package ingot.fleet.kinds;

import static ingot.fleet.harness.Repo.document;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonSchemaTest {
    private static final YAMLMapper YAML = new YAMLMapper();
    private static final com.networknt.schema.Schema VALIDATOR =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(JsonSchema.ofAllKinds());

    private static List<String> errors(String yaml) throws IOException {
        List<String> errors = new ArrayList<>();
        for (JsonNode document :
                YAML.readerFor(JsonNode.class).<JsonNode>readValues(yaml).readAll())
            VALIDATOR.validate(document).forEach(error -> errors.add(error.toString()));
        return errors;
    }

    @Test
    void theExampleAndTheStarterPass() throws IOException {
        for (String folder : List.of("example-repo", "src/main/resources/ingot/cli/repo/init")) {
            try (Stream<Path> walk = Files.walk(Path.of(folder))) {
                List<Path> files =
                        walk.filter(path -> path.toString().endsWith(".yaml")).toList();
                assertTrue(files.size() > 2);
                for (Path file : files) assertEquals(List.of(), errors(Files.readString(file)), file.toString());
            }
        }
    }

    @Test
    void whatAnEditorTypesDifferentlyPasses() throws IOException {
        String spec =
                "power: off\ntakeover: no\nprofile: null\nrootDisk: {serial: 123}\ntaints: [\"a:NoSchedule\", {key: a, effect: NoExecute}]";
        assertEquals(List.of(), errors("x-shared: 1\n" + document("Host", "n1", spec)));
    }

    @Test
    void theFieldsForMaintenancePass() throws IOException {
        String profile = """
                image: {url: a, checksum: b}
                burnIn: {duration: 30m}
                firmware:
                  bios: {version: 2.40}
                  bmc: [{model: R650, version: "7.10", url: a, checksum: b}]
                """;
        assertEquals(List.of(), errors(document("Profile", "a", profile)));
        assertEquals(List.of(), errors(document("Host", "a", "state: rescue\nreboot: 2")));
        String fleet = "maxBurningIn: 2\ntimeouts: {firmware: 3h}\nhostDefaults: {reboot: 1}";
        assertEquals(List.of(), errors(document("Fleet", "a", fleet)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Host | rak: r1 | rak",
                "Host | bmc: {adress: a} | adress",
                "Host | bootMode: efi | bootMode",
                "Host | reinstall: -1 | reinstall",
                "Hots | rack: r1 | kind",
                "Profile | image: {url: a} | checksum",
                "Host | reboot: -1 | reboot",
                "Profile | burnIn: {} | duration",
                "Profile | firmware: {bios: {model: A}} | version",
                "Profile | firmware: {bmc: [{version: 1, ulr: a}]} | ulr",
                "Fleet | maxBurningIn: 0 | maxBurningIn",
                "Fleet | hostDefaults: {takeover: true} | takeover"
            })
    void aSlipFails(String kind, String spec, String named) throws IOException {
        List<String> errors = errors(document(kind, "a", spec));
        assertTrue(errors.toString().contains(named), errors.toString());
    }

    @Test
    void everyFieldIsDescribed() {
        List<String> bare = new ArrayList<>();
        for (JsonNode kind : JsonSchema.ofAllKinds().at("/then/allOf"))
            findBare(kind.get("then"), kind.at("/then/title").asText(), bare);
        assertEquals(List.of(), bare);
    }

    private static void findBare(JsonNode schema, String path, List<String> bare) {
        if (schema.has("items")) findBare(schema.get("items"), path, bare);
        findBelow(schema.path("additionalProperties"), path, bare);
        findBelow(schema, path, bare);
    }

    private static void findBelow(JsonNode schema, String path, List<String> bare) {
        schema.path("properties").properties().forEach(field -> {
            if (!field.getValue().has("description")) bare.add(path + "." + field.getKey());
            findBare(field.getValue(), path + "." + field.getKey(), bare);
        });
    }
}
