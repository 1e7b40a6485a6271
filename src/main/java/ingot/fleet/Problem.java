package ingot.fleet;

/** Something wrong in the repository. The message ends with the fix. A warning freezes nothing. */
public record Problem(String file, int line, String message, boolean warning) {
    @Override
    public String toString() {
        return file + ":" + line + ": " + (warning ? "warning: " : "") + message;
    }
}
