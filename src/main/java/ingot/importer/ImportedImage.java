package ingot.importer;

import ingot.fleet.read.ForeignYaml;
import java.net.URI;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An image from an inventory, which becomes a Profile.
 *
 * @param checksum the checksum, or null if the inventory has none that ingot accepts
 */
record ImportedImage(String url, @Nullable String checksum) {
    /** Returns the image in Metal3's {@code spec.image}, or null if there is none that ingot can install. */
    static @Nullable ImportedImage read(YamlWalker image, ImportedHost host) {
        String url = image.text("url");
        String checksum = image.text("checksum");
        boolean md5 = image.text("checksumType").equals("md5") || checksum.matches("(?i).*[./]md5(sums?)?");
        if (image.text("format").equals("live-iso")) {
            host.unmet.add("the image, since a live ISO is booted and not installed");
            return null;
        }
        if (url.isEmpty()) return null;
        try {
            return new ImportedImage(
                    (String) ForeignYaml.profileValue("image.url", url), md5 ? null : usable(checksum));
        } catch (ForeignYaml.Unfit e) {
            host.unmet.add("the image, whose url " + e.why);
            return null;
        }
    }

    private static @Nullable String usable(String checksum) {
        try {
            return (String) ForeignYaml.profileValue("image.checksum", checksum);
        } catch (ForeignYaml.Unfit e) {
            return null;
        }
    }

    /** Returns a name for the Profile, made from the name of the image's file. */
    String name() {
        String name = Objects.toString(URI.create(url).getPath(), "")
                .replaceFirst(".*/", "")
                .toLowerCase(Locale.ROOT)
                .replaceFirst("(\\.(qcow2|img|raw|gz|xz|zst|bz2))+$", "")
                .replaceAll("[^a-z0-9]+", "-");
        name = name.substring(0, Math.min(name.length(), 60)).replaceAll("^-|-$", "");
        return name.isEmpty() ? "image" : name;
    }
}
