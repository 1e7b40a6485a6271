package ingot.harness;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Finds test data that other projects published, such as recordings of vendors' BMCs. The data has licences of its own
 * and is not in this repository, so the tests that read it run only if a system property says where it is.
 */
public final class ThirdPartyData {
    private static final String PROPERTY = "ingot.recordings";

    private ThirdPartyData() {}

    /**
     * Returns the sub-folder {@code name} of the folder that the system property {@code ingot.recordings} names.
     *
     * <p>The calling test is skipped if the property is not set. The test fails if the property is set and the
     * sub-folder is missing, so that a mistyped path cannot pass for success. Do not call this method from a static
     * initialiser, where JUnit would report the skip as an error.
     */
    public static Path folder(String name) {
        String root = System.getProperty(PROPERTY, "");
        assumeFalse(
                root.isEmpty(),
                "This test was skipped, because it needs third-party data. To run it, set -D%s=DIR, where DIR has the folder '%s'."
                        .formatted(PROPERTY, name));
        Path folder = Path.of(root, name);
        assertTrue(Files.isDirectory(folder), "-D%s=%s has no folder '%s'.".formatted(PROPERTY, root, name));
        return folder;
    }
}
