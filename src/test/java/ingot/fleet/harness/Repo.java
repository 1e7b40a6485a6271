package ingot.fleet.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.DesiredState;
import ingot.fleet.Problem;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Builds the files of a revision. */
public final class Repo {
    public static final String SHA256 = "ab".repeat(32);

    public final SortedMap<String, SourceFile> files = new TreeMap<>();

    /** Returns a repository with the hosts n1 and n2, which use the profile debian. */
    public static Repo small() {
        return new Repo().with("n1.yaml", host(1)).with("n2.yaml", host(2)).with("debian.yaml", profile(""));
    }

    public Repo with(String path, String text) {
        return with(path, SourceFiles.of(text.getBytes(UTF_8)));
    }

    public Repo with(String path, SourceFile file) {
        files.put(path, file);
        return this;
    }

    public DesiredState read() {
        return FleetReader.read(files);
    }

    /** Returns a document, whose spec has its first key on line 6. */
    public static String document(String kind, String name, String spec) {
        return "apiVersion: ingot/v1\nkind: " + kind + "\nmetadata:\n  name: " + name + "\nspec:\n" + spec.indent(2);
    }

    public static String host(int n) {
        return host(n, "");
    }

    /** Returns the Host named "n" and that number. The lines in {@code more} start on line 11. */
    public static String host(int n, String more) {
        return document(
                "Host",
                "n" + n,
                "bmc:\n  address: ipmi://bmc-%d\n  credentials: bmc\nbootMac: 52:54:00:00:%02x:%02x\nprofile: debian\n%s"
                        .formatted(n, n / 256, n % 256, more));
    }

    /** Returns the Profile named debian. The lines in {@code more} start on line 9. */
    public static String profile(String more) {
        return document(
                "Profile", "debian", "image:\n  url: https://example.com/d.raw\n  checksum: " + SHA256 + "\n" + more);
    }

    public static String fleet(String spec) {
        return document("Fleet", "fleet", spec);
    }

    /** A file that must not be read. */
    public record Unread(long size, boolean link) implements SourceFile {
        @Override
        public String id() {
            return "unread";
        }

        @Override
        public byte[] bytes() {
            throw new AssertionError("the file was read");
        }
    }

    public static void assertOneProblem(DesiredState state, String start, String part) {
        assertEquals(1, state.problems().size(), state.problems().toString());
        String problem = state.problems().get(0).toString();
        assertTrue(problem.startsWith(start) && problem.contains(part), problem);
    }

    public static void assertHosts(DesiredState state, Set<String> valid, Set<String> frozen) {
        assertEquals(valid, state.hosts().keySet(), state.problems().toString());
        assertEquals(frozen, state.invalidHosts().keySet());
        for (Problem cause : state.invalidHosts().values()) {
            assertFalse(cause.warning());
            assertTrue(state.problems().contains(cause), cause.toString());
        }
    }
}
