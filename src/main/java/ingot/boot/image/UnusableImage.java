package ingot.boot.image;

import ingot.status.report.ImageState;

/** Something in a file's content. The message follows the words "The image URL", and quotes nothing of the file. */
final class UnusableImage extends Exception {
    private static final long serialVersionUID = 1L;

    UnusableImage(String why) {
        super(why);
    }

    ImageException of(ImageSource image) {
        return new ImageException(ImageState.Flaw.UNSUPPORTED, "The image " + image + " " + getMessage() + ".");
    }
}
