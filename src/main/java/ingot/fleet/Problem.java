package ingot.fleet;

/** An error or a warning about a line of the repository. The message ends with the fix. A warning freezes no host. */
public record Problem(String file, int line, String message, boolean warning) {
    @Override
    public String toString() {
        return file + ":" + line + ": " + (warning ? "warning: " : "") + message;
    }
}
