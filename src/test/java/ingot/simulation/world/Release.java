package ingot.simulation.world;

import ingot.fleet.Digests;
import ingot.fleet.FirmwareSpec;

/**
 * A firmware file, as the Profile declares it for the model "One".
 *
 * @param number the version is "1.NUMBER", and machines come with {@link #FACTORY}
 * @param bad whether every BMC rejects the file, after it has looked at it for a while
 */
public record Release(FirmwareSpec.Part part, int number, boolean bad) {
    public static final int FACTORY = 5;
    public static final String MODEL = "One";

    static Release named(String file) {
        String[] words = file.split("-", -1);
        return new Release(FirmwareSpec.Part.valueOf(words[0]), Integer.parseInt(words[1]), words[2].equals("true"));
    }

    static String version(int number) {
        return "1." + number;
    }

    public String checksum() {
        return "sha256:" + Digests.sha256(toString());
    }

    String yaml() {
        return "%s: {model: %s, version: \"%s\", url: \"https://files.test/%s\", checksum: \"%s\"}"
                .formatted(part == FirmwareSpec.Part.BIOS ? "bios" : "bmc", MODEL, version(number), this, checksum());
    }

    @Override
    public String toString() {
        return part + "-" + number + "-" + bad;
    }
}
