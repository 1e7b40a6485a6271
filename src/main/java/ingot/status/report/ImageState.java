package ingot.status.report;

/** How far the daemon is with a profile's image. */
public sealed interface ImageState {
    record Fetching() implements ImageState {}

    /** {@code digest} is {@code sha256:HEX} of the file as downloaded. */
    record Verified(String digest) implements ImageState {}

    /** The detail is one plain sentence, the same each time, and holds no secret. */
    record Broken(Flaw flaw, String detail) implements ImageState {}

    enum Flaw {
        MISSING,
        CHECKSUM_WRONG,
        UNSUPPORTED
    }
}
