package ingot.status.host;

import org.jspecify.annotations.Nullable;

/**
 * The test of a machine's hardware before its first install.
 *
 * @param boot the id of the installer's boot that runs the test
 * @param percent how far the test has come, in whole tens
 * @param events digests of the critical entries that the BMC's log had before the test; null if it could not be read
 */
public record BurnIn(
        Step step, String boot, int percent, @Nullable String events) {

    public enum Step {
        /** The installer is idle, until its rack has room for another burn-in. */
        WAITING,
        RUNNING,
        /** The machine has passed, and waits for an install slot. */
        PASSED,
        /** The machine has passed, and its install has gone on. */
        DONE
    }

    public BurnIn at(Step next) {
        return new BurnIn(next, boot, percent, events);
    }
}
