package ingot.boot.image;

import ingot.status.ImageState;

/** Something in a file's content. The message follows the words "The image URL", and quotes nothing of the file. */
final class Unusable extends Exception {
    private static final long serialVersionUID = 1L;

    Unusable(String why) {
        super(why);
    }

    ImageException of(Source image) {
        return new ImageException(ImageState.Flaw.UNSUPPORTED, "The image " + image + " " + getMessage() + ".");
    }
}
