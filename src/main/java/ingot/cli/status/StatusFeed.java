package ingot.cli.status;

import ingot.cli.CommandError;

/** A source from which {@code watch} reads the status again and again. */
public interface StatusFeed {
    /**
     * Returns the current status, and may block meanwhile. Throws a {@link CommandError} or a {@link
     * ingot.git.GitException} if the status can't be read at the moment.
     */
    StatusView read();
}
