package ingot.status.report;

/** How far the daemon is with downloading and verifying a profile's image. */
public sealed interface ImageState {
    record Fetching() implements ImageState {}

    /** The image is ready. {@code digest} is {@code sha256:HEX} of the file as it was downloaded. */
    record Verified(String digest, ImageContents contents) implements ImageState {
        public Verified(String digest) {
            this(digest, ImageContents.UNKNOWN);
        }
    }

    /** The image can't be used. The detail is one plain sentence that is the same each time and contains no secret. */
    record Broken(Flaw flaw, String detail) implements ImageState {}

    enum Flaw {
        MISSING,
        CHECKSUM_WRONG,
        UNSUPPORTED
    }
}
