package ingot.status;

/** Written to a disk last of all, so it proves a finished install when every other record is lost. */
public record Stamp(String host, int reinstall, String image, String attempt) {
    /** Stands for a stamp that is there but can't be read. It blocks every write, unless that disk is ingot's own partial one. */
    public static final Stamp UNREADABLE = new Stamp("(unreadable)", 0, "", "");
}
