package ingot.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.GitSecret;
import ingot.fleet.SopsFile;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFiles;
import ingot.harness.Fuzz;
import ingot.harness.Noise;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class SopsFuzzTest {
    private static final Path SAMPLES = Path.of("src/test/resources/ingot/sops");
    private static final List<String> WORDS = List.of(
            "ENC[",
            "data:",
            ",iv:",
            ",tag:",
            ",type:comment]",
            ",type:bool]",
            "AAAA",
            "mac_only_encrypted: true\n",
            "key_groups: [{age: []}]\n",
            "---\n",
            "1e999",
            "true",
            "- ",
            "{}");

    private final Key key = Key.load(SAMPLES.resolve("throw-away.key"));
    private final Map<String, byte[]> dataKeys = new HashMap<>();

    @Test
    void aChangedFileIsRefusedOrGivesTheSameValues() throws IOException {
        List<String> samples = List.of(
                Files.readString(SAMPLES.resolve("values.yaml")), Files.readString(SAMPLES.resolve("whole.yaml")));
        Map<String, List<Map<List<String>, String>>> originals = new HashMap<>();
        samples.forEach(sample -> originals.put(sample, open(sample)));
        Fuzz.run("SOPS", 600, random -> {
            String sample = Noise.oneOf(random, samples);
            List<Map<List<String>, String>> opened = open(Noise.mutate(random, sample, WORDS));
            assertTrue(originals.get(sample).containsAll(opened), opened::toString);
            return !opened.isEmpty();
        });
    }

    /** Returns the decrypted values of each Secret whose MAC is valid. */
    private List<Map<List<String>, String>> open(String text) {
        var files = new TreeMap<>(Map.of("secret.yaml", SourceFiles.of(text.getBytes(UTF_8))));
        List<Map<List<String>, String>> opened = new ArrayList<>();
        for (GitSecret secret : FleetReader.read(files).secrets()) {
            if (!(secret instanceof GitSecret.Encrypted encrypted)) continue;
            SopsFile file = encrypted.file();
            Sops sops;
            try {
                sops = Sops.unlock(file.dataKeys(), file.macOnlyEncrypted(), this::dataKey);
            } catch (Age.Failure refused) {
                continue;
            }
            Map<List<String>, String> values = new HashMap<>();
            for (SopsFile.Value value : file.values()) {
                if (value.encrypted()) values.compute(value.path(), (path, none) -> sops.open(path, value.text()));
                else sops.pass(value.text());
            }
            if (sops.intact(file.mac(), file.lastModified())) opened.add(values);
        }
        return opened;
    }

    /** Decrypts each data key only once, since X25519 would otherwise take most of the test's time. */
    private byte[] dataKey(String armored) throws Age.Failure {
        if (!dataKeys.containsKey(armored)) dataKeys.put(armored, key.decrypt(armored));
        return dataKeys.get(armored);
    }
}
