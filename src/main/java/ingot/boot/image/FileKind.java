package ingot.boot.image;

/** What a cache keeps. Each kind has a directory of its own. */
enum FileKind {
    /** A disk image. Its format is checked, it is converted if the installer can't write it, and it is inspected. */
    IMAGE("image"),
    /** A file for a BMC. Only its checksum is checked, since a vendor's file may look like an archive or an image. */
    FIRMWARE("firmware file");

    /** What messages call such a file. */
    final String noun;

    FileKind(String noun) {
        this.noun = noun;
    }
}
