package ingot.secrets;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A source of BMC logins, kubeconfigs and PKIs. Each call returns the present content. */
public interface Secrets {
    String PREVIOUS_PASSWORD = "previousPassword";

    /** Returns whether this source has a secret of that name, usable or not. */
    boolean has(String name);

    Lookup credentials(String name);

    /** Returns every file of a secret, as text. */
    Contents contents(String name);

    /** Returns the value without the byte order mark and the final line end that editors and {@code echo} add. */
    static String tidy(String value) {
        return value.replaceAll("\\A\uFEFF|\r?\n\\z", "");
    }

    /**
     * The files of a secret, by name.
     *
     * @param missing why the secret can't be read, worded as in {@link Lookup.Missing}, in which case there are no
     *     files; null if it was read
     */
    record Contents(Map<String, String> files, @Nullable String missing) {
        @Override
        public String toString() {
            return "Contents" + files.keySet();
        }
    }

    /** The result of looking up a BMC login. */
    sealed interface Lookup {
        /**
         * A login that was found.
         *
         * @param previous the login for a BMC that has not been given the new password yet
         * @param inGit whether the repository has the login, so that it outlives the daemon's machine
         */
        record Found(Credentials credentials, @Nullable Credentials previous, boolean inGit) implements Lookup {

            /** Makes the result, and ignores a previous password that is empty or equals the present one. */
            public static Found of(String username, String password, String previous) {
                boolean none = previous.isEmpty() || previous.equals(password);
                return new Found(
                        new Credentials(username, password), none ? null : new Credentials(username, previous), false);
            }

            public Found fromGit() {
                return new Found(credentials, previous, true);
            }
        }

        /**
         * A login that was not found. {@code detail} is one sentence that says what is missing, and names no path on
         * the daemon's machine.
         */
        record Missing(String detail) implements Lookup {}
    }
}
