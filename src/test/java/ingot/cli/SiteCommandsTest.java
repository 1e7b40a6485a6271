package ingot.cli;

import ingot.cli.harness.Run;
import ingot.git.Changes;
import ingot.git.checkout.WorkTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the commands on the folder of one site, in a checkout that has shared files too. */
class SiteCommandsTest {
    private static final String PROFILE = """
            apiVersion: ingot/v1
            kind: Profile
            metadata: {name: os}
            spec: {image: {url: "https://example.com/os.raw", checksum: "https://example.com/SUMS"}}
            """;
    private static final String SITE = """
            apiVersion: ingot/v1
            kind: Fleet
            metadata: {name: a}
            spec: {include: [%s]}
            ---
            apiVersion: ingot/v1
            kind: Host
            metadata: {name: n1}
            spec: {bmc: {address: 192.0.2.11, credentials: bmc}, bootMac: "00:00:5e:00:53:01", profile: os}
            """;

    @Test
    void theyReadWhatIsIncludedAndStayInTheClone(@TempDir Path temp) throws IOException {
        Path root = temp.resolve("clone");
        Path site = root.resolve("a");
        try (WorkTree clone = WorkTree.create(root, temp.resolve("origin.git"))) {
            clone.commit(
                    new Changes(Map.of("a/all.yaml", SITE.formatted("../shared"), "shared/os.yaml", PROFILE), Set.of()),
                    "Begin");
            clone.push("main");
        }
        Run.ingot("validate", site).expect(0, "Valid: 1 host, 1 profile.");
        Run.ingot("plan", site).expect(0, "n1", "install");
        Run.ingot("exclude", "-C", site, "n1").expect(0, "pushed");
        Run.ingot("readmit", "-C", site, "n1").expect(0, "pushed");

        Files.createSymbolicLink(root.resolve("link"), Path.of("shared"));
        Files.writeString(site.resolve("all.yaml"), SITE.formatted("../link/os.yaml"));
        Run.ingot("validate", site).expect(1, "all.yaml:4:", "symbolic link");

        Files.writeString(temp.resolve("os.yaml"), PROFILE);
        Files.writeString(site.resolve("all.yaml"), SITE.formatted("../../os.yaml"));
        Run.ingot("validate", site).expect(1, "all.yaml:4:", "outside the repository");
    }
}
