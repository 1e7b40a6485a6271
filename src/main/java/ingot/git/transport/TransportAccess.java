package ingot.git.transport;

import ingot.git.GitException;
import java.io.IOException;
import org.eclipse.jgit.transport.Transport;
import org.jspecify.annotations.Nullable;

/** Sets up one connection for one kind of URL. Files of credentials are read anew for each connection. */
interface TransportAccess extends AutoCloseable {
    void configure(Transport transport) throws IOException;

    /** Sets the transport up for a push, or refuses the push by throwing a {@link GitException}. */
    default void allowPush(Transport transport, String ref) throws IOException {}

    /** Clears away what would make a push fail that is about to begin. */
    default void beforePush(String ref) throws IOException {}

    /** Returns a better explanation of a failure than the exception's own text, or null if there is none. */
    default @Nullable GitException explain(Throwable error, boolean pushing) {
        return null;
    }

    /** Returns the text without the secrets that were sent, in case the server repeats them. */
    default String censor(String text) {
        return text;
    }

    @Override
    default void close() {}
}
