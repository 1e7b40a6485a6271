package ingot.secrets;

/** Where BMC logins come from. Each call reads afresh. */
public interface Secrets {
    Lookup credentials(String name);

    sealed interface Lookup {
        record Found(Credentials credentials) implements Lookup {}

        /** The detail is one plain sentence that says what is absent, without a path of the daemon's machine. */
        record Missing(String detail) implements Lookup {}
    }
}
