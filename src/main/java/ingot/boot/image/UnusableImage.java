package ingot.boot.image;

import ingot.status.report.ImageState;

/**
 * Reports that a file's content can't be used as an image. The message continues the sentence "The image URL ...", and
 * quotes nothing from the file.
 */
final class UnusableImage extends Exception {
    private static final long serialVersionUID = 1L;

    UnusableImage(String why) {
        super(why);
    }

    ImageException of(ImageSource image) {
        return new ImageException(ImageState.Flaw.UNSUPPORTED, "The image " + image + " " + getMessage() + ".");
    }
}
