package ingot.boot.image;

import static java.util.Objects.requireNonNull;

import ingot.status.report.ImageState;

/**
 * Reports why an image can't be used. The message is one sentence that is the same at each try and contains no secret.
 */
final class ImageException extends Exception {
    private static final long serialVersionUID = 1L;

    private final ImageState.Flaw flaw;

    ImageException(ImageState.Flaw flaw, String detail) {
        super(detail);
        this.flaw = flaw;
    }

    ImageState.Broken state() {
        return new ImageState.Broken(flaw, requireNonNull(getMessage()));
    }
}
