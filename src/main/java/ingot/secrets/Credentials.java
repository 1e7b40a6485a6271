package ingot.secrets;

/** A BMC login. */
public record Credentials(String username, String password) {
    @Override
    public String toString() {
        return "Credentials[hidden]";
    }
}
