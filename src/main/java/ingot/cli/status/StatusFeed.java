package ingot.cli.status;

import ingot.cli.CommandError;

/** Where {@code watch} gets its news. */
public interface StatusFeed {
    /** It may block. A {@link CommandError} or a {@link ingot.git.GitException} says why there is none just now. */
    StatusView read();
}
