package ingot.boot.tftp;

import static java.util.Objects.requireNonNullElse;

import ingot.boot.BootCatalog;
import ingot.boot.BootFile;
import ingot.boot.GrubScripts;
import ingot.fleet.Mac;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A TFTP read request. Its words are a file name, a mode, and then pairs of an option and its value. */
record ReadRequest(List<String> words) {
    /** Some boot ROMs end the name with a stray 0xff. */
    private static final Pattern NAME = Pattern.compile("/?(?:([\\p{XDigit}-]{17})//?)?((?:grub/)?[a-z0-9.]+)\\xff?");

    /**
     * The outcome of negotiating a request's options.
     *
     * @param options the names and values to acknowledge
     */
    record Terms(int blockSize, List<String> options) {}

    boolean isOctet() {
        return words.size() >= 2 && words.get(1).equalsIgnoreCase("octet");
    }

    /** Returns the loader that the client asks for, or empty if it asks for any other file. */
    Optional<BootFile> loader() {
        return BootCatalog.byTftp(partOfName(2));
    }

    boolean asksForGrubEntry() {
        return GrubScripts.ENTRY_PATH.equals("/" + partOfName(2));
    }

    Optional<Mac> asker() {
        return Mac.parse(partOfName(1));
    }

    private String partOfName(int group) {
        Matcher name = NAME.matcher(words.isEmpty() ? "" : words.get(0));
        return name.matches() ? requireNonNullElse(name.group(group), "") : "";
    }

    /**
     * Decides which options to accept. Only options that the client asked for are acknowledged, since UEFI firmware
     * gives up on any other.
     */
    Terms negotiate(int fileSize, int largestBlock) {
        int blockSize = Tftp.DEFAULT_BLOCK_SIZE;
        List<String> accepted = new ArrayList<>();
        for (int i = 2; i + 1 < words.size(); i += 2) {
            String option = words.get(i).toLowerCase(Locale.ROOT);
            String value = words.get(i + 1);
            if (accepted.contains(option)) continue;
            if (option.equals("tsize")) accepted.addAll(List.of(option, String.valueOf(fileSize)));
            if (option.equals("blksize") && value.matches("\\d{1,5}") && Integer.parseInt(value) >= 8) {
                blockSize = Math.min(Integer.parseInt(value), largestBlock);
                accepted.addAll(List.of(option, String.valueOf(blockSize)));
            }
        }
        return new Terms(blockSize, accepted);
    }
}
