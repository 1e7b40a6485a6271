package ingot.fleet;

import java.util.Map;

/** The secrets that go into one host's first-boot data, by their tags. Only an order to write a disk carries them. */
public record SecretValues(Map<String, String> byTag) {
    public static final SecretValues NONE = new SecretValues(Map.of());

    @Override
    public String toString() {
        return "SecretValues" + byTag.keySet();
    }
}
