package ingot.fleet.kinds;

import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Values;
import java.net.URI;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Warns of an image URL whose ending names something other than a disk image. This is no error, since the daemon goes
 * by the file's content once it has downloaded it.
 */
final class ImageNames {
    private static final Pattern ENDING =
            Pattern.compile("\\.(iso|vmdk|vhdx|tar|tgz|txz|tbz2?|tzst|zip|ova)(\\.(gz|xz|zst|bz2))?$");

    private ImageNames() {}

    static void check(Values image, DocumentProblems problems) {
        String url = image.get(ProfileFields.URL);
        if (url == null) return;
        Matcher ending = ENDING.matcher(URI.create(url).getPath().toLowerCase(Locale.ROOT));
        if (!ending.find()) return;
        problems.warn(
                image.placeOf(ProfileFields.URL),
                "the image's URL ends in " + ending.group() + ", " + advice(ending.group(1)));
    }

    private static String advice(String format) {
        return switch (format) {
            case "iso" ->
                "but ingot copies an image to the disk, and does not run an ISO's installer;"
                        + " use a raw or qcow2 disk image, such as a cloud image";
            case "vmdk", "vhdx" ->
                "but ingot refuses that format after the download; convert it with qemu-img convert -O qcow2";
            default -> "but ingot refuses an archive after the download; publish the disk image inside it";
        };
    }
}
