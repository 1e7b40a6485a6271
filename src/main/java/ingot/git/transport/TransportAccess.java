package ingot.git.transport;

import ingot.git.GitException;
import java.io.IOException;
import org.eclipse.jgit.transport.Transport;
import org.jspecify.annotations.Nullable;

/** What one kind of URL needs for one connection. Files of credentials are read anew for each. */
interface TransportAccess extends AutoCloseable {
    void configure(Transport transport) throws IOException;

    /** Called before each push, which it may refuse. */
    default void beforePush(Transport transport, String ref) throws IOException {}

    /** The cause of a failure, where this kind of URL knows better than the exception's text. */
    default @Nullable GitException explain(Throwable error, boolean pushing) {
        return null;
    }

    /** The text without the secrets that were sent, in case the server repeats them. */
    default String censor(String text) {
        return text;
    }

    @Override
    default void close() {}
}
