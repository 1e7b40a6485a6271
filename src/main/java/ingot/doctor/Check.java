package ingot.doctor;

/**
 * One line of the doctor's report.
 *
 * @param remedy what to do about it; empty if the check passed, or if the message already says so
 */
public record Check(Result result, String subject, String message, String remedy) {
    public enum Result {
        OK("ok"),
        /** Something may be wrong, but ingot can't be sure or can do without it. */
        WARN("warn"),
        FAIL("FAIL");

        public final String word;

        Result(String word) {
            this.word = word;
        }
    }

    static Check ok(String subject, String message) {
        return new Check(Result.OK, subject, message, "");
    }

    static Check warn(String subject, String message, String remedy) {
        return new Check(Result.WARN, subject, message, remedy);
    }

    static Check fail(String subject, String message, String remedy) {
        return new Check(Result.FAIL, subject, message, remedy);
    }
}
