package ingot.secrets;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where logins, kubeconfigs and PKIs come from. Each call reads afresh. */
public interface Secrets {
    Lookup credentials(String name);

    /** Every file of a secret, as text. */
    Contents contents(String name);

    /** If it can't be read, {@code missing} says why as {@link Lookup.Missing} does, and there are no files. */
    record Contents(Map<String, String> files, @Nullable String missing) {
        @Override
        public String toString() {
            return "Contents" + files.keySet();
        }
    }

    sealed interface Lookup {
        record Found(Credentials credentials) implements Lookup {}

        /** The detail is one plain sentence that says what is absent, without a path of the daemon's machine. */
        record Missing(String detail) implements Lookup {}
    }
}
