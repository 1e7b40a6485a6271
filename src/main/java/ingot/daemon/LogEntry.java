package ingot.daemon;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a host's log.
 *
 * @param attempt the id of the host's latest attempt at that time, if known
 * @param text one line of the timeline, or any number of lines that the host printed
 */
public record LogEntry(Instant at, Source source, @Nullable String attempt, String text) {
    /**
     * Where an entry came from. Each source has its own files, so that a flood of output pushes out none of the
     * timeline.
     */
    public enum Source {
        TIMELINE(64),
        INSTALLER(256),
        CONSOLE(256);

        final int fileBytes;

        Source(int fileKiB) {
            this.fileBytes = fileKiB * 1024;
        }
    }
}
