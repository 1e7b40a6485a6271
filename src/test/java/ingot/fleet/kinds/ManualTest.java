package ingot.fleet.kinds;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import ingot.fleet.harness.Repo;
import ingot.status.file.StatusYaml;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that the manual's YAML examples are valid, and that every link within it or into it resolves. */
class ManualTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?s)(?:`([^`\n]+)`:\n\n)?```ya?ml\n(.*?)```");
    private static final Pattern NAMED_JSON = Pattern.compile("(?s)`([^`\n]+)`:\n\n```json\n(.*?)```");
    private static final Pattern PART = Pattern.compile("# In (?:a|the) (Host|Profile|Fleet)\\b");
    private static final Pattern FOREIGN = Pattern.compile(
            "(?m)\\A#(cloud-config| \\.sops\\.yaml| prometheus\\.yaml| yaml-language-server)|^apiVersion: (?!ingot)");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern PAGE_PATH = Pattern.compile("\\b(docs/[\\w./-]+\\.md)(?:#([\\w-]+))?");
    private static final Pattern SOURCE_PATH = Pattern.compile("`(\\w+/[\\w./-]+)`");
    private static final Map<String, String> SPECS = Map.of(
            "Host",
                    "bmc: {address: \"ipmi://198.51.100.11\", credentials: bmc}\nbootMac: \"00:00:5e:00:53:01\"\nprofile: os\n",
            "Profile", "image: {url: \"https://example.com/os.raw\", checksum: " + Repo.SHA256 + "}\n",
            "Fleet", "networks: [{cidr: 192.0.2.0/24}]\n");

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Path.of("docs")).filter(Files::isRegularFile)) {
            return Stream.concat(docs.sorted(), Stream.of(Path.of("README.md"), Path.of("example-repo/README.md")))
                    .toList();
        }
    }

    /**
     * The examples of one page together make one repository. An example is either a whole file, whose name stands in
     * the line before it, or a part of a document, whose first comment says where it goes.
     */
    @ParameterizedTest
    @MethodSource("pages")
    void examplesAreValid(Path page) throws IOException {
        Repo repo = new Repo();
        Map<String, String> specs = new HashMap<>();
        for (MatchResult example :
                EXAMPLE.matcher(Files.readString(page)).results().toList()) {
            String text = example.group(2);
            var part = PART.matcher(text);
            if (part.lookingAt()) {
                SPECS.forEach(specs::putIfAbsent);
                specs.merge(part.group(1), text, ManualTest::overlay);
            } else if (text.startsWith("# In a host's status")) {
                assertFitsTheRecord(new YAMLMapper().readTree(text));
            } else if (FOREIGN.matcher(text).find() && !isTemplate(example) && !page.endsWith("repository.md")) {
                new org.yaml.snakeyaml.Yaml().composeAll(new StringReader(text)).forEach(document -> {});
            } else {
                assertTrue(example.group(1) != null, "Nothing says where this goes:\n" + text);
                repo.with(example.group(1), text);
            }
        }
        NAMED_JSON.matcher(Files.readString(page)).results().forEach(file -> repo.with(file.group(1), file.group(2)));
        specs.forEach((kind, spec) -> repo.with(kind + ".yaml", Repo.document(kind, "os", spec)));
        if (!repo.files.isEmpty()) assertEquals(List.of(), repo.read().problems());
    }

    private static boolean isTemplate(MatchResult example) {
        return example.group(1) != null && example.group(2).startsWith("#cloud-config");
    }

    private static String overlay(String spec, String part) {
        Set<String> keys = part.lines().map(ManualTest::key).collect(toSet());
        return spec.lines().filter(line -> !keys.contains(key(line))).collect(joining("\n", "", "\n")) + part;
    }

    private static String key(String line) {
        return line.replaceFirst(":.*", "");
    }

    private static void assertFitsTheRecord(JsonNode status) throws IOException {
        for (Map.Entry<String, JsonNode> field : status.properties()) {
            RecordComponent part = Arrays.stream(HostRecord.class.getRecordComponents())
                    .filter(each -> each.getName().equals(field.getKey()))
                    .findFirst()
                    .orElseThrow();
            StatusYaml.JSON
                    .readerFor(part.getType())
                    .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .readValue(field.getValue());
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            if (!resolves(target, link.group(2))) broken.add(link.group());
        }
        assertEquals(List.of(), broken);
    }

    /** Remedies, alerts, units and scripts send people to the manual, so a page that moves must be followed there. */
    @ParameterizedTest
    @ValueSource(strings = {"src/main", "deploy", "dashboards", "example-repo"})
    void pagesNamedOutsideTheManualExist(Path folder) throws IOException {
        List<String> broken = new ArrayList<>();
        int named = 0;
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                // This charset accepts any bytes, so a binary file does no harm.
                String text = Files.readString(file, ISO_8859_1);
                for (MatchResult page : PAGE_PATH.matcher(text).results().toList()) {
                    named++;
                    if (!resolves(Path.of(page.group(1)), page.group(2))) broken.add(file + ": " + page.group());
                }
            }
        }
        assertTrue(named > 0, "Nothing in " + folder + " names a page, so this test checks nothing");
        assertEquals(List.of(), broken);
    }

    @Test
    void theFilesThatAnExtensionMustChangeExist() throws IOException {
        List<String> named = SOURCE_PATH
                .matcher(Files.readString(Path.of("docs/dev/extending.md")))
                .results()
                .map(path -> path.group(1))
                .toList();

        assertFalse(named.isEmpty());
        assertEquals(
                List.of(),
                named.stream()
                        .filter(path ->
                                !Files.exists(Path.of(path)) && !Files.exists(Path.of("src/main/java/ingot", path)))
                        .toList());
    }

    private static boolean resolves(Path target, @Nullable String anchor) throws IOException {
        return Files.exists(target) && (anchor == null || anchors(target).contains(anchor));
    }

    private static Set<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.matches("#+ .*"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("^#+ |[^\\w -]", "")
                        .replace(' ', '-'))
                .collect(toSet());
    }
}
