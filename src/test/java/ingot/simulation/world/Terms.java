package ingot.simulation.world;

import ingot.fleet.FirmwareSpec;
import ingot.simulator.KubeadmProgram;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the person has declared for all hosts: what they are installed from, and how a change may reach them. */
public final class Terms {
    public static final String WITH_SECRET = "#!/bin/sh\ntoken={{secrets.app.token}}\n";

    /** The profile's template, or null if it has none. */
    public String userData;

    public Image image = Image.FIRST;
    /** The URL of the image's checksum file, or null if the profile gives the digest itself. */
    public String checksumUrl;

    public String version = KubeadmProgram.VERSION;
    public boolean rolling;
    /** The {@code maxUnavailable} of both the profile and the cluster. */
    public int maxUnavailable = 1;
    /** The maintenance windows. If there are none, ingot may disturb running hosts at any time. */
    public List<Window> windows = List.of();
    /** The number of SSH keys in the profile. */
    public int sshKeys;
    /** Whether discovery looks at a range that has every machine's BMC, and some empty addresses. */
    public boolean bmcRange;

    public boolean networkBoot;
    public boolean changePasswords;
    /** The {@code reboot} in {@code hostDefaults}. */
    public int reboot;

    public boolean burnIn;
    public Map<FirmwareSpec.Part, Release> firmware = new EnumMap<>(FirmwareSpec.Part.class);

    /** A maintenance window, in minutes since midnight in UTC. */
    public record Window(int from, int to) {
        String yaml() {
            return "{from: \"%02d:%02d\", to: \"%02d:%02d\"}".formatted(from / 60, from % 60, to / 60, to % 60);
        }
    }

    public void declare(Release file) {
        firmware.put(file.part(), file);
    }

    public boolean windowOpen(Instant time) {
        long minute = Math.floorMod(time.getEpochSecond() / 60, 24 * 60);
        return windows.isEmpty() || windows.stream().anyMatch(window -> window.from <= minute && minute < window.to);
    }

    Terms copy() {
        Terms copy = new Terms();
        copy.image = image;
        copy.userData = userData;
        copy.checksumUrl = checksumUrl;
        copy.version = version;
        copy.rolling = rolling;
        copy.maxUnavailable = maxUnavailable;
        copy.windows = windows;
        copy.sshKeys = sshKeys;
        copy.bmcRange = bmcRange;
        copy.networkBoot = networkBoot;
        copy.changePasswords = changePasswords;
        copy.reboot = reboot;
        copy.burnIn = burnIn;
        copy.firmware.putAll(firmware);
        return copy;
    }

    String fleet() {
        return "maxBurningIn: 1, hostDefaults: {reboot: %d}, changeBmcPasswords: %s, discovery: {networkBoot: %s, bmcs: [%s]}"
                .formatted(
                        reboot,
                        changePasswords,
                        networkBoot,
                        bmcRange
                                ? "{range: 198.51.100.0-198.51.100.7, credentials: factory, tls: {insecure: true}}"
                                : "");
    }

    String profile() {
        return """
                apiVersion: ingot/v1
                kind: Profile
                metadata: {name: os}
                spec:
                  image: {url: "https://images.test/os.raw", checksum: "%s"}
                  onChange: %s
                  maxUnavailable: %d
                  userData: %s
                  sshKeys: [%s]
                  burnIn: %s
                  firmware: {%s}
                """.formatted(
                checksumUrl != null ? checksumUrl : image.digest(),
                rolling ? "rolling" : "hold",
                maxUnavailable,
                userData == null ? null : "user-data",
                IntStream.range(0, sshKeys)
                        .mapToObj(key -> "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + "A".repeat(43) + " key-" + key)
                        .collect(Collectors.joining(", ")),
                burnIn ? "{duration: 2m}" : null,
                firmware.values().stream().map(Release::yaml).collect(Collectors.joining(", ")));
    }

    @Override
    public String toString() {
        return "%s, %s, %s, %d at a time %s, reboot %d, %s"
                .formatted(
                        image,
                        version,
                        rolling ? "rolling" : "hold",
                        maxUnavailable,
                        windows,
                        reboot,
                        firmware.values());
    }
}
