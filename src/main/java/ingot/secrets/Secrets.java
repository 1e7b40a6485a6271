package ingot.secrets;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where logins, kubeconfigs and PKIs come from. Each call reads afresh. */
public interface Secrets {
    String PREVIOUS_PASSWORD = "previousPassword";

    /** Whether there is a secret of that name here, usable or not. */
    boolean has(String name);

    Lookup credentials(String name);

    /** Every file of a secret, as text. */
    Contents contents(String name);

    /** Without the mark and the last line end that editors and {@code echo} add. */
    static String tidy(String value) {
        return value.replaceAll("\\A\uFEFF|\r?\n\\z", "");
    }

    /** If it can't be read, {@code missing} says why as {@link Lookup.Missing} does, and there are no files. */
    record Contents(Map<String, String> files, @Nullable String missing) {
        @Override
        public String toString() {
            return "Contents" + files.keySet();
        }
    }

    sealed interface Lookup {
        /** {@code previous} is the login for a BMC that has not been given the new password yet. */
        record Found(Credentials credentials, @Nullable Credentials previous) implements Lookup {

            /** A previous password that is empty, or the same, is none. */
            public static Found of(String username, String password, String previous) {
                boolean none = previous.isEmpty() || previous.equals(password);
                return new Found(
                        new Credentials(username, password), none ? null : new Credentials(username, previous));
            }
        }

        /** The detail is one plain sentence that says what is absent, without a path of the daemon's machine. */
        record Missing(String detail) implements Lookup {}
    }
}
